// The first `setTimeout` loads Node's timers, a fifth of a run's time. These timers are cheap,
// but do not keep the process alive: use them only while something else is awaited.

/** Calls `action` after `ms`, unless the returned function is called first. */
export function after(ms: number, action: () => void): () => void {
  const signal = AbortSignal.timeout(ms);
  signal.addEventListener("abort", action);
  return () => signal.removeEventListener("abort", action);
}

/** Calls `action` every `ms`, until the returned function is called. */
export function every(ms: number, action: () => void): () => void {
  const tick = (): void => {
    cancel = after(ms, tick);
    action();
  };
  let cancel = after(ms, tick);
  return () => cancel();
}

/** The promise's value, or undefined if it takes longer than `ms`. */
export function within<T>(ms: number, promise: Promise<T>): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const cancel = after(ms, () => resolve(undefined));
    promise.then(resolve, reject).finally(cancel);
  });
}
