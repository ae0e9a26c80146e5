// When a worker that has not exited is no longer worth waiting for.
import { type Failure, failure } from "../../agents/failures.ts";
import type { Transcript } from "../../agents/transcript.ts";
import { isNetworkDisabled } from "../../system/codex_sandbox.ts";
import { formatDuration } from "../../system/duration.ts";
import { oneLine } from "../../system/text.ts";
import { awakeMs } from "../../system/timers.ts";
import { canFallBack } from "../next_turn.ts";
import type { WorkerJob } from "../types.ts";

/** How long a worker that has given its result may take to exit. */
const LINGER_MS = 5000;
/** With no network, how long a worker that reports no retry is waited for. */
const OFFLINE_MS = 8000;
/** How long a worker may go on failing to connect. Codex would try for ever. */
const UNREACHABLE_MS = 120_000;
/** A CLI retries a rate limit for minutes. With another model waiting, this many retries are enough. */
const RETRIES_BEFORE_FALLBACK = 2;

/** What a live worker waits for, in words. */
export function waitingFor({ retries, retryCause, openCalls, background }: Transcript): string {
  if (retries) {
    return oneLine(`its model, after ${retries} failed tries: ${retryCause?.message ?? "no answer"}`, 200);
  }
  const pending = [...openCalls.values(), ...background].at(-1);
  return pending ? oneLine(pending, 200) : "its model";
}

/** Watches one worker's progress. */
export class Watchdog {
  #startedAt = awakeMs();
  #heardAt = this.#startedAt;
  #bytes = 0;
  #finishedAt?: number;
  #unreachableSince?: number;

  constructor(private job: WorkerJob, private transcript: Transcript) {}

  /** Why the worker should be stopped, now that it has written `bytes` in all. Ask a few times a second. */
  verdict(bytes: number): Failure | "lingered" | undefined {
    const { job, transcript: { finished, retries, retryCause, openCalls, background } } = this;
    const { stallMs } = job;
    const now = awakeMs();
    if (bytes !== this.#bytes) [this.#bytes, this.#heardAt] = [bytes, now];
    this.#finishedAt = finished ? this.#finishedAt ?? now : undefined;
    if (finished) return now - this.#finishedAt! >= LINGER_MS ? "lingered" : undefined;
    if (retries >= RETRIES_BEFORE_FALLBACK && canFallBack(job, retryCause)) return retryCause;
    if (isNetworkDisabled(job.env) && (retries || now - this.#startedAt >= OFFLINE_MS)) {
      return failure("network", "the worker cannot reach its model");
    }
    const isUnreachable = retries > 0 && retryCause?.kind === "network";
    this.#unreachableSince = isUnreachable ? this.#unreachableSince ?? now : undefined;
    const isSilent = stallMs && now - this.#heardAt >= stallMs;
    // Only a later failure shows that it is still cut off: a slow answer looks like silence.
    if (
      isUnreachable &&
      (isSilent || this.#heardAt - this.#unreachableSince! >= Math.min(UNREACHABLE_MS, stallMs || Infinity))
    ) {
      return failure("network", `the worker cannot reach its model: ${retryCause.message}`);
    }
    if (!isSilent || openCalls.size || background.length) return undefined;
    return failure("stalled", `the worker was silent for ${formatDuration(stallMs)}, and was stopped`);
  }
}
