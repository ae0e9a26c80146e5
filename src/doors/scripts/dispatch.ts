import { execute, type Outcome, type Progress, resolve, routeModel, taskType } from "../../mod.ts";
import { bestEffort } from "../../system/errors.ts";
import { makePrivateDir } from "../../system/files.ts";
import { exitCodeFor, listenForInterrupt } from "../../system/interrupt.ts";
import { basename, dirname } from "../../system/path.ts";
import { type Document, withCompanion } from "./documents.ts";
import { describeError, EXIT } from "./exit_codes.ts";
import type { Job } from "./job.ts";
import { type DispatchLock, lockJob } from "./lock.ts";
import { recordMetric, timestamp } from "./metrics.ts";
import { noteEvent, saveObservation } from "./observe.ts";
import { type Execution, noteOutcome } from "./observe_outcome.ts";
import { writeResponse } from "./response.ts";
import { numberSetting } from "./script.ts";
import { supersedeEarlier } from "./supersede.ts";
import { optionsFor, settingsFor, taskFor } from "./worker_request.ts";

/** How a dispatch ended. There is always a response. */
export interface Dispatched {
  exitCode: number;
  response: Document;
  /** Why it failed, if it did. */
  error?: { kind: string; message: string; retryable: boolean; available?: string[] };
  outcome?: Outcome;
}

function exitCodeOf(
  { session }: Job,
  { record: { error, exit }, lingered, transcript, cancelledBy }: Outcome,
): number {
  if (!error) return 0;
  if (error.kind === "cancelled") return exitCodeFor(cancelledBy!);
  if (error.kind === "stalled") return EXIT.stalled;
  if (error.kind === "cli_missing") return EXIT.missing;
  if (error.kind === "session_not_found" && session) return EXIT.refused;
  // 3 to 6 are ours, and a worker that we stopped has no code of its own.
  const own = lingered || transcript.isFatal || error.kind === "storage" ? 0 : exit?.code ?? 0;
  return own === 0 || (own >= 3 && own <= 6) ? EXIT.failure : own;
}

function failureReport(
  { facts }: Job,
  { kind, message, retryable, available }: NonNullable<Dispatched["error"]>,
  exitCode: number,
): string {
  return [
    "# Summary",
    `The ${facts.backend} worker gave no usable report (${kind}).`,
    "",
    "# Error",
    `Cause: ${kind}`,
    `Model: ${facts.model}`,
    `Retryable: ${retryable ? "yes" : "no"}`,
    ...available?.length ? [`Available: ${available.join(", ")}`] : [],
    // Indented, so that nothing in it can open a section.
    `Message: ${message.replace(/\r\n?|\n/g, "\n    ")}`,
    `See observe JSON: ${facts.observe_file}`,
    `Exit code: ${exitCode}`,
  ].join("\n");
}

/** Keeps the observe file's heartbeat going. */
function heartbeat({ observation, facts, invocation }: Job): (progress: Progress) => void {
  const intervalMs = numberSetting("DELEGATE_OBSERVE_HEARTBEAT_INTERVAL", 10, invocation.env) * 1000;
  let dueAt = 0;
  return ({ workerPid, stdoutBytes, stderrBytes, lastOutputAt, elapsedMs }) => {
    Object.assign(observation.heartbeat, {
      ts: timestamp(),
      stdout_bytes: stdoutBytes,
      stderr_bytes: stderrBytes,
      last_stream_change_at: timestamp(lastOutputAt),
      child_pid: workerPid,
    });
    if (elapsedMs < dueAt) return;
    dueAt = elapsedMs + intervalMs;
    bestEffort(() => saveObservation(facts.observe_file, observation));
  };
}

async function work(
  job: Job,
  signal: AbortSignal,
  { moveIfKilled }: DispatchLock,
  onStart: () => void,
): Promise<Execution> {
  const { facts, invocation } = job;
  const { agent, requestedEffort } = routeModel(facts.model, taskType(facts.task_type).agent);
  const tailBytes = numberSetting("DELEGATE_OBSERVE_STREAM_MAX_BYTES", 65536, invocation.env);
  const onProgress = heartbeat(job);
  const settings = await resolve(await settingsFor(job, agent), invocation);
  const options = { ...optionsFor(job, moveIfKilled), signal, onStart, onProgress };
  const outcome = await execute({ ...settings, task: taskFor(job) }, options, invocation);
  return { outcome, requestedEffort, tailBytes };
}

function begin(job: Job): void {
  const { facts, observation } = job;
  for (const path of withCompanion(facts.response_file)) bestEffort(() => Deno.removeSync(path));
  makePrivateDir(facts.run_dir);
  supersedeEarlier(facts);
  observation.state = {
    phase: "running",
    started_at: timestamp(),
    ended_at: null,
    exit_code: null,
    duration_ms: null,
    dispatcher_pid: Deno.pid,
    response_present: false,
  };
  noteEvent(observation, "dispatch_start");
}

function respond(
  job: Job,
  outcome: Outcome | undefined,
  error: Dispatched["error"],
  exitCode: number,
): Document {
  const { facts, observation, invocation } = job;
  const responder = `${facts.backend}:${facts.model}:${basename(facts.run_dir)}`;
  // A report stands even if its worker then failed, unless it wrote where it should only have read,
  // or comes from another session than the one that was to be continued.
  const usable = outcome?.report.trim() &&
    (!error || (outcome.claim && !["read_only_violation", "session_not_found"].includes(error.kind)));
  if (usable) {
    return writeResponse(
      facts.response_file,
      outcome!.claim ?? "partial",
      responder,
      outcome!.report,
      invocation,
    );
  }
  noteEvent(observation, "response_missing");
  noteEvent(observation, "failed_response_written");
  return writeResponse(
    facts.response_file,
    "failed",
    responder,
    failureReport(job, error!, exitCode),
    invocation,
  );
}

/** Runs a job's worker, and leaves a response and a final observe file whatever happens. */
export async function dispatch(job: Job, onStarted?: () => void): Promise<Dispatched> {
  const { facts, observation } = job;
  const startedAt = Date.now();
  const signal = listenForInterrupt();
  using lock = lockJob(job);
  begin(job);
  lock.draft();
  // The file says `running` only once the guard is there to end it, should we be killed.
  let announced = false;
  const announce = (): void => {
    announced = true;
    saveObservation(facts.observe_file, observation);
    onStarted?.();
  };
  const execution = await work(job, signal, lock, announce).catch(describeError);
  if (!announced) onStarted?.();

  const outcome = "outcome" in execution ? execution.outcome : undefined;
  const exitCode = "outcome" in execution ? exitCodeOf(job, execution.outcome) : execution.exitCode;
  const error = "outcome" in execution
    ? execution.outcome.record.error ?? undefined
    : { kind: "refused", message: execution.text, retryable: false };
  const stalled = error?.kind === "stalled";
  if (stalled) noteEvent(observation, "stall_timeout");
  const response = respond(job, outcome, error, exitCode);
  if ("outcome" in execution) await noteOutcome(job, execution, response);
  const duration_ms = Date.now() - startedAt;
  Object.assign(observation.state, {
    phase: stalled ? "stalled" : "ended",
    ended_at: timestamp(),
    exit_code: exitCode,
    duration_ms,
    response_present: true,
  });
  observation.error = error &&
    { ...error, backend: facts.backend, model: facts.model, detected_at: timestamp() };
  noteEvent(observation, "dispatch_end", { exit_code: exitCode });
  makePrivateDir(dirname(facts.observe_file));
  saveObservation(facts.observe_file, observation);
  lock.settle();
  recordMetric("dispatch", job.invocation, () => {
    const { task_type, model, backend, observe_file, response_file } = facts;
    const timing = { ...observation.timing as object, total_ms: undefined };
    return {
      task_type,
      model,
      backend,
      duration_ms,
      exit_code: exitCode,
      response_present: true,
      observe_file,
      response_file,
      ...timing,
    };
  });
  return { exitCode, response, error, outcome };
}
