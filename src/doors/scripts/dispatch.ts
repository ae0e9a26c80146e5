import type { Failure } from "../../agents/failures.ts";
import { routeModel } from "../../config/models.ts";
import { taskType } from "../../config/task_types.ts";
import { runTask } from "../../engine/run.ts";
import type { Outcome, Progress } from "../../engine/types.ts";
import { attempt } from "../../system/errors.ts";
import { makePrivateDir } from "../../system/files.ts";
import { exitCodeFor, listenForInterrupt } from "../../system/interrupt.ts";
import { basename, dirname } from "../../system/path.ts";
import { type Claim, claimJob } from "./claim.ts";
import { type Document, withCompanion } from "./documents.ts";
import type { Job } from "./job.ts";
import { recordMetric, timestamp } from "./metrics.ts";
import { noteEvent, saveObservation } from "./observe.ts";
import { noteOutcome, type Ran } from "./observe_outcome.ts";
import { writeResponse } from "./response.ts";
import { describeError, EXIT, numberSetting } from "./script.ts";
import { supersedeEarlier } from "./supersede.ts";
import { taskFor } from "./task.ts";

/** How a dispatch ended. There is always a response. */
export interface Dispatched {
  exitCode: number;
  response: Document;
  /** Why it failed, if it did. */
  error?: Pick<Failure, "message" | "retryable" | "available"> & { kind: string };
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
  const own = lingered || transcript.hopeless || error.kind === "storage" ? 0 : exit?.code ?? 0;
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
function heartbeat({ observation, facts }: Job): (progress: Progress) => void {
  const intervalMs = numberSetting("DELEGATE_OBSERVE_HEARTBEAT_INTERVAL", 10) * 1000;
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
    attempt(() => saveObservation(facts.observe_file, observation));
  };
}

async function work(job: Job, signal: AbortSignal, { testament }: Claim, onStart: () => void): Promise<Ran> {
  const route = routeModel(job.facts.model, taskType(job.facts.task_type).agent);
  const tailBytes = numberSetting("DELEGATE_OBSERVE_STREAM_MAX_BYTES", 65536);
  const onProgress = heartbeat(job);
  const task = { ...await taskFor(job, route), testament };
  task.ownFiles!.push(testament.draft);
  return { task, route, tailBytes, outcome: await runTask(task, { signal, onStart, onProgress }) };
}

function begin(job: Job): void {
  const { facts, observation } = job;
  for (const path of withCompanion(facts.response_file)) {
    attempt(() => Deno.removeSync(path));
  }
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
  const { facts, observation } = job;
  const responder = `${facts.backend}:${facts.model}:${basename(facts.run_dir)}`;
  // A report stands even if its worker then failed, unless it wrote where it should only have read,
  // or comes from another session than the one that was to be continued.
  const usable = outcome?.report.trim() &&
    (!error || (outcome.claim && !["read_only_violation", "session_not_found"].includes(error.kind)));
  if (usable) {
    return writeResponse(facts.response_file, outcome!.claim ?? "partial", responder, outcome!.report);
  }
  noteEvent(observation, "response_missing");
  noteEvent(observation, "failed_response_written");
  return writeResponse(facts.response_file, "failed", responder, failureReport(job, error!, exitCode));
}

/** Runs a job's worker, and leaves a response and a final observe file whatever happens. */
export async function dispatch(job: Job, onStarted?: () => void): Promise<Dispatched> {
  const { facts, observation } = job;
  const startedAt = Date.now();
  const signal = listenForInterrupt();
  using claim = claimJob(job);
  begin(job);
  claim.draft();
  // The file says `running` only once the guard is there to end it, should we be killed.
  let announced = false;
  const announce = (): void => {
    announced = true;
    saveObservation(facts.observe_file, observation);
    onStarted?.();
  };
  const ran = await work(job, signal, claim, announce).catch(describeError);
  if (!announced) onStarted?.();

  const outcome = "outcome" in ran ? ran.outcome : undefined;
  const exitCode = "outcome" in ran ? exitCodeOf(job, ran.outcome) : ran.exitCode;
  const error = "outcome" in ran
    ? ran.outcome.record.error ?? undefined
    : { kind: "refused", message: ran.text, retryable: false };
  const stalled = error?.kind === "stalled";
  if (stalled) noteEvent(observation, "stall_timeout");
  const response = respond(job, outcome, error, exitCode);
  if ("outcome" in ran) await noteOutcome(job, ran, response);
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
  claim.settle();
  recordMetric("dispatch", () => {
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
