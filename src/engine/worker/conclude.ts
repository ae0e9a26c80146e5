import { classify, type Failure, failure } from "../../agents/failures.ts";
import type { LaunchContext } from "../../agents/types.ts";
import { readText } from "../../system/files.ts";
import type { Run } from "../open_run.ts";
import { checkSameSession } from "./same_session.ts";
import type { WorkerEnd } from "./session.ts";

const STDERR_TAIL_BYTES = 65536;
const STDERR_TAIL_LINES = 20;
/** How much of a CLI's plain-text output can be its report. The log keeps all of it. */
const MAX_PLAIN_BYTES = 64 * 1024 ** 2;

/** The last lines of a text that are not blank. */
export function lastLines(text: string): string[] {
  return text.split(/\r?\n/).map((line) => line.trimEnd()).filter(Boolean).slice(-STDERR_TAIL_LINES);
}

/** Takes in what a worker said from `starts` in its logs, and gives the reason why it failed, if it did. */
export function conclude(
  run: Run,
  { exit, stopped }: WorkerEnd,
  context: LaunchContext,
  starts: { stdout: number; stderr: number },
): Failure | undefined {
  const { task: { agent, newSession }, outcome } = run;
  const { record, transcript } = outcome;
  const stderr = run.stderr.tail(STDERR_TAIL_BYTES, starts.stderr);
  agent.conclude?.(transcript, {
    succeeded: exit.code === 0 && !stopped,
    finalText: () => readText(context.finalPath),
    stdout: () => run.events.tail(MAX_PLAIN_BYTES, starts.stdout),
    stderr,
    context,
  });
  checkSameSession(run.task, transcript);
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
  // A refused command line is followed by lines of usage, which would hide the cause.
  const cause = Math.max(0, outcome.stderrTail.findLastIndex((line) => /^error\b/i.test(line)));
  const isUsage = outcome.stderrTail.slice(cause).some((line) => /^usage:/i.test(line));
  const said = (isUsage ? outcome.stderrTail.slice(cause, cause + 1) : outcome.stderrTail.slice(-3)).join(
    "\n",
  );
  return failure(classify(said).kind, `${agent.binary} ${how}${said && `: ${said}`}`);
}
