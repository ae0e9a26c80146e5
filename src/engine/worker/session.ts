import { type Failure, failure } from "../../agents/failures.ts";
import type { Launch } from "../../agents/types.ts";
import type { Exit } from "../../store/record.ts";
import { saveRecord } from "../../store/write.ts";
import { formatDuration } from "../../system/duration.ts";
import { attempt, messageOf } from "../../system/errors.ts";
import { after, every } from "../../system/timers.ts";
import { startingDirectory } from "./environment.ts";
import { type Run, timeLeft } from "../open_run.ts";
import { supervise } from "../../process/supervise.ts";
import { checkSameSession } from "./same_session.ts";
import { EventScanner } from "../stream/event_scanner.ts";
import { waitingFor, Watchdog } from "./watchdog.ts";

const TICK_MS = 250;
/** Between SIGTERM and SIGKILL. A worker that ran out of time may have the most to save. */
const TIMEOUT_GRACE_MS = 10_000;
const GRACE_MS = 1000;
const CANCEL_GRACE_MS = 2000;

/** How a worker's process ended. */
export interface WorkerEnd {
  exit: Exit;
  /** Why we stopped it; the first reason is the one that counts. */
  stopped?: Failure | "lingered";
}

/** The failure for a run that the caller stopped. */
export function cancellation(signal: AbortSignal): Failure {
  return failure("cancelled", `the run was stopped by ${signal.reason}; the tree may hold part of the work`);
}

/** The failure for an error of ours. Only one that the system raised is the disk's fault. */
export function ownFailure(what: string, error: unknown): Failure {
  const isSystemError = /\(os error \d+\)/.test(messageOf(error));
  return isSystemError
    ? failure("storage", `${what}: ${messageOf(error)}`)
    : failure("internal", `cannot follow the worker: ${messageOf(error)}`);
}

/** Runs the worker to its end, keeping its output and stopping it when there is reason to. */
export async function runWorker(
  run: Run,
  path: string,
  launch: Launch,
  env: Record<string, string>,
): Promise<WorkerEnd> {
  const { task, hooks, events, stderr, containment, outcome: { record, transcript, dir } } = run;
  const startedAt = Date.now();
  let lastOutputAt = startedAt;
  const watchdog = new Watchdog(task, transcript);

  let stopped: WorkerEnd["stopped"];
  const stop = (reason: Failure | "lingered", graceMs: number = GRACE_MS): void => {
    stopped ??= reason;
    worker.stop(graceMs);
  };
  const scanner = new EventScanner(events.file, events.size, task.agent.markers, (event) => {
    if (transcript.hopeless) return;
    task.agent.read(event, transcript, task);
    checkSameSession(task, transcript);
    transcript.finishedAt = transcript.finished ? transcript.finishedAt ?? Date.now() : undefined;
    if (transcript.hopeless) stop(transcript.failure!);
  });
  let broken = false;
  const guarded = (action: () => void): void => {
    try {
      if (!broken) action();
    } catch (error) {
      broken = true;
      stop(ownFailure("cannot keep the worker's output", error));
    }
  };
  const sink = (keep: (bytes: Uint8Array) => void) => (bytes: Uint8Array): void => {
    lastOutputAt = Date.now();
    watchdog.heard();
    guarded(() => keep(bytes));
  };

  const worker = supervise(containment, {
    path,
    args: launch.args,
    cwd: startingDirectory(run),
    env,
    stdin: launch.stdin,
    stdout: sink((bytes) => {
      events.append(bytes);
      scanner.feed(bytes);
    }),
    stderr: sink((bytes) => {
      stderr.append(bytes);
      hooks.onStderr?.(bytes);
    }),
  });
  run.outcome.dispatched = true;

  const report = (): void =>
    hooks.onProgress?.({
      workerPid: worker.pid,
      elapsedMs: Date.now() - startedAt,
      stdoutBytes: events.size,
      stderrBytes: stderr.size,
      lastOutputAt,
      transcript,
    });
  const review = (): void => {
    guarded(() => scanner.tick(TICK_MS));
    containment.reap();
    report();
    // With its session on record, a run that is lost from here on can still be resumed.
    const live = { sessionId: transcript.sessionId ?? record.sessionId, waitingFor: waitingFor(transcript) };
    if (live.sessionId !== record.sessionId || live.waitingFor !== record.waitingFor) {
      attempt(() => saveRecord(dir, Object.assign(record, live)));
    }
    const reason = !stopped && watchdog.verdict();
    if (reason) stop(reason);
  };
  const timeOut = (): void => {
    if (transcript.finished) return stop("lingered");
    const limit = formatDuration(task.timeoutMs!);
    stop(
      failure("timeout", `the worker did not finish within the timeout of ${limit}, and was stopped`),
      TIMEOUT_GRACE_MS,
    );
  };
  const cancel = (): void =>
    stop(cancellation(hooks.signal!), hooks.signal!.reason === "SIGKILL" ? 0 : CANCEL_GRACE_MS);

  using timers = new DisposableStack();
  timers.defer(every(TICK_MS, review));
  if (task.timeoutMs) timers.defer(after(timeLeft(run)!, timeOut));
  hooks.signal?.addEventListener("abort", cancel);
  timers.defer(() => hooks.signal?.removeEventListener("abort", cancel));
  report();

  const exit = await worker.ended;
  guarded(() => scanner.finish());
  report();
  transcript.sampled = scanner.skipped;
  record.waitingFor = undefined;
  return { exit, stopped };
}
