// The first `setTimeout` loads Node's timers, a fifth of a run's time. These timers are cheap,
// but do not keep the process alive: use them only while something else is awaited.
// They count only the time that we are awake, so that no limit passes during a laptop's sleep or after Ctrl-Z.

/** While a timer is set, the clock is read this often. A much longer gap was spent asleep. */
const STEP_MS = 250;
const MAX_GAP_MS = 2 * STEP_MS;

let awake = 0;
let lastRead = Date.now();

/** A clock in milliseconds that stands still while we are suspended. It keeps time only while a timer is set. */
export function awakeMs(): number {
  const now = Date.now();
  awake += Math.max(0, Math.min(now - lastRead, MAX_GAP_MS));
  lastRead = now;
  return awake;
}

/** Calls `action` after `ms`, unless the returned function is called first. */
export function after(ms: number, action: () => void): () => void {
  const due = awakeMs() + ms;
  let signal: AbortSignal;
  const wait = (left: number): void => {
    signal = AbortSignal.timeout(Math.min(left, STEP_MS));
    signal.addEventListener("abort", wake);
  };
  const wake = (): void => {
    const left = due - awakeMs();
    if (left > 0) wait(left);
    else action();
  };
  wait(ms);
  return () => signal.removeEventListener("abort", wake);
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

/** What `deadline` throws when its time has passed. */
export class DeadlineError extends Error {
  override name = "DeadlineError";
}

/**
 * The promise's value.
 * @throws {DeadlineError} if it takes longer than `ms`.
 */
export function deadline<T>(promise: Promise<T>, ms: number): Promise<T> {
  return new Promise((resolve, reject) => {
    const cancel = after(ms, () => reject(new DeadlineError(`no answer within ${ms} ms`)));
    promise.then(resolve, reject).finally(cancel);
  });
}

/** Whether the promise is fulfilled within `ms`. */
export function endsWithin(promise: Promise<unknown>, ms: number): Promise<boolean> {
  return deadline(promise, ms).then(() => true, (error) => {
    if (error instanceof DeadlineError) return false;
    throw error;
  });
}

/** Waits, and unlike the timers above keeps the process alive. */
export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
