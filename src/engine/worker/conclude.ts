import type { Reader, WorkerEvent } from "../../agents/events.ts";
import { classify, type Failure, failure } from "../../agents/failures.ts";
import { applyEvent } from "../../agents/transcript.ts";
import type { LaunchContext } from "../../agents/types.ts";
import { readText } from "../../system/files.ts";
import { lastLines } from "../../system/text.ts";
import { noteWorkerDenials } from "../policy/denials.ts";
import type { WorkerRun } from "../run.ts";
import { maskFile } from "../secrets.ts";
import type { SessionEnd } from "./session.ts";

const STDERR_TAIL_BYTES = 65536;
/** How much of a CLI's plain-text output can be its report. The log keeps all of it. */
const MAX_PLAIN_BYTES = 64 * 1024 ** 2;

/** Adds an event to the transcript. A resume that the CLI turned into a new session fails: it knows no earlier turn. */
export function takeEvent(
  { job: { agent, session }, outcome: { transcript } }: WorkerRun,
  event: WorkerEvent,
): void {
  const id = event.type === "session" && agent.capabilities.mayStartAfresh && event.id;
  const isAfresh = id && session && id.toLowerCase() !== session.toLowerCase();
  if (!isAfresh) return applyEvent(transcript, event);
  const message = `${agent.title} has no session ${session}, and began a new one`;
  applyEvent(transcript, { type: "failure", failure: failure("session_not_found", message), isFatal: true });
}

/** The lines of stderr that say why a CLI failed. Lines of usage, which follow a refused command line, do not. */
function causeIn(lines: string[]): string {
  const fromError = lines.slice(Math.max(0, lines.findLastIndex((line) => /^error\b/i.test(line))));
  return fromError.some((line) => /^usage:/i.test(line)) ? fromError[0] : lines.slice(-3).join("\n");
}

/** Takes in what a worker left, from `starts` in its logs, and gives the reason why it failed, if it did. */
export function conclude(
  run: WorkerRun,
  { exit, stopped, sampled }: SessionEnd,
  reader: Reader,
  context: LaunchContext,
  starts: { stdout: number; stderr: number },
): Failure | undefined {
  const { job: { agent, newSession }, outcome } = run;
  const { record, transcript } = outcome;
  for (const path of [context.finalPath, run.job.reportFile]) maskFile(run, path);
  const stderr = run.stderr.tail(STDERR_TAIL_BYTES, starts.stderr);
  reader.end?.({
    succeeded: exit.code === 0 && !stopped,
    finalText: () => readText(context.finalPath),
    stdout: () => run.stdout.tail(MAX_PLAIN_BYTES, starts.stdout),
    stderr,
    context,
  }).forEach((event) => takeEvent(run, event));
  transcript.sampled = sampled;
  noteWorkerDenials(run, reader, starts.stdout);
  if (transcript.finished && transcript.background.length) {
    record.warnings.push(
      `Still running when the worker reported, and stopped: ${transcript.background.join("; ")}`,
    );
  }
  outcome.lingered = stopped === "lingered";
  outcome.stderrTail = lastLines(stderr);
  record.exit = exit;
  record.sessionId = transcript.sessionId ?? newSession ?? record.sessionId;
  if (stopped && stopped !== "lingered") return stopped;
  if (transcript.failure || exit.code === 0 || stopped) return transcript.failure;
  const how = exit.signal ? `was killed by ${exit.signal}` : `exited with code ${exit.code}`;
  const cause = causeIn(outcome.stderrTail);
  return failure(classify(cause).kind, `${agent.binary} ${how}${cause && `: ${cause}`}`);
}
