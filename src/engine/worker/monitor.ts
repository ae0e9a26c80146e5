// Follows a live session: it reports the progress, and stops the worker when there is reason to.
import { failure } from "../../agents/failures.ts";
import { updateRecord } from "../../store/write.ts";
import { bestEffort } from "../../system/errors.ts";
import { every } from "../../system/timers.ts";
import { onCancel, onTimeout } from "../limits.ts";
import type { WorkerRun } from "../run.ts";
import type { Session, SessionEnd } from "./session.ts";
import { waitingFor, Watchdog } from "./watchdog.ts";

const TICK_MS = 250;
/** Between SIGTERM and SIGKILL. A worker that ran out of time may have the most to save. */
const TIMEOUT_GRACE_MS = 10_000;
const CANCEL_GRACE_MS = 2000;

/** With its session on record, a run that is lost from here on can still be resumed. */
function publishState({ outcome: { record, transcript, dir } }: WorkerRun): void {
  const state = { sessionId: transcript.sessionId ?? record.sessionId, waitingFor: waitingFor(transcript) };
  if (state.sessionId === record.sessionId && state.waitingFor === record.waitingFor) return;
  bestEffort(() => updateRecord(dir, record, state));
}

/** Sees a session to its end, and calls `onTick` a few times a second. */
export async function monitor(run: WorkerRun, session: Session, onTick: () => void): Promise<SessionEnd> {
  const { job, hooks, signal, stdout, stderr, containment, outcome: { record, transcript } } = run;
  const startedAt = Date.now();
  const watchdog = new Watchdog(job, transcript);
  const report = (): void =>
    hooks.onProgress?.({
      workerPid: session.pid,
      elapsedMs: Date.now() - startedAt,
      stdoutBytes: stdout.size,
      stderrBytes: stderr.size,
      lastOutputAt: session.lastOutputAt,
      transcript,
    });
  using timers = new DisposableStack();
  timers.defer(
    onCancel(run, (reason) => session.stop(reason, signal.reason === "SIGKILL" ? 0 : CANCEL_GRACE_MS)),
  );
  timers.defer(onTimeout(run, (limit) => {
    if (transcript.finished) return session.stop("lingered");
    const message = `the worker did not finish within the timeout of ${limit}, and was stopped`;
    session.stop(failure("timeout", message), TIMEOUT_GRACE_MS);
  }));
  timers.defer(every(TICK_MS, () => {
    containment.reap();
    report();
    publishState(run);
    onTick();
    const reason = !session.isStopping && watchdog.verdict(stdout.size + stderr.size);
    if (reason) session.stop(reason);
  }));
  report();
  const end = await session.ended;
  report();
  record.waitingFor = undefined;
  return end;
}
