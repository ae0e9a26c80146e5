// The two reasons to stop that hold for every program of a run: a cancel, and the timeout.
import { type Failure, failure } from "../agents/failures.ts";
import { formatDuration } from "../system/duration.ts";
import { after, awakeMs } from "../system/timers.ts";
import type { Run } from "./run.ts";

/** The failure for a run that the caller stopped. */
export function cancellation(signal: AbortSignal): Failure {
  return failure("cancelled", `the run was stopped by ${signal.reason}; the tree may hold part of the work`);
}

/** Calls `stop` when the run is cancelled, or at once if it has been. The returned function ends that. */
export function onCancel({ signal }: Run, stop: (reason: Failure) => void): () => void {
  const listener = (): void => stop(cancellation(signal));
  if (signal.aborted) listener();
  signal.addEventListener("abort", listener);
  return () => signal.removeEventListener("abort", listener);
}

/** Calls `stop`, with the timeout in words, when that passes. The returned function ends that. */
export function onTimeout(run: Run, stop: (limit: string) => void): () => void {
  const { timeoutMs } = run.job;
  if (!timeoutMs) return () => {};
  run.deadline ??= awakeMs() + timeoutMs;
  return after(Math.max(1, run.deadline - awakeMs()), () => stop(formatDuration(timeoutMs)));
}
