import { type Failure, failure } from "../agents/failures.ts";
import { summaryOf } from "../markdown/summary.ts";
import { runFile } from "../store/files.ts";
import { enterTree } from "../store/live.ts";
import type { RunRecord } from "../store/record.ts";
import { applyRetention } from "../store/retention.ts";
import { saveLastRecord } from "../store/write.ts";
import { bestEffort, messageOf } from "../system/errors.ts";
import { writePrivate } from "../system/files.ts";
import { removeTree } from "../workspace/worktree/remove_tree.ts";
import { sandboxForChecks } from "./checks/sandbox.ts";
import { openRun } from "./open_run.ts";
import type { Run } from "./run.ts";
import { noteSecretFiles } from "./secrets.ts";
import type { Job, Outcome, RunHooks } from "./types.ts";
import { warnOfLosses } from "./verdict/losses.ts";

/** Turns an error of our own into a failure, so that the run still ends in a record. */
function internalFailure(record: RunRecord, error: unknown): Failure {
  // Those noted so far may be only a part, and would be applied or undone as if they were the whole.
  Object.assign(record, { changes: null, lineCounts: [] });
  return failure("internal", `the run could not be finished: ${messageOf(error)}`);
}

function closeRun({ job, outcome: { record, dir, report }, store, stdout, stderr }: Run): void {
  bestEffort(() => applyRetention(store, stdout.size + stderr.size, job.context));
  if (record.request?.keepSession === false) record.sessionId = null;
  if (record.overlaps.length && record.changes?.length) {
    const others = record.overlaps.join(", ");
    record.warnings.push(
      `This run overlapped with ${others} in one tree: their changes cannot be told apart, or undone.`,
    );
  }
  record.warnings = [...new Set(record.warnings)];
  record.summary = summaryOf(report);
  record.finishedAt = new Date().toISOString();
  try {
    if (report) writePrivate(runFile(dir, "report"), report);
  } catch (error) {
    record.warnings.push(`The report could not be saved whole: ${messageOf(error)}`);
  }
  try {
    saveLastRecord(dir, record);
  } catch (error) {
    record.warnings.push(`The run's record could not be saved: ${messageOf(error)}`);
  }
}

/** Opens a run, does its `work`, lets `judge` settle the outcome, and closes it. It always ends in a record. */
export async function withRun<J extends Job>(
  job: J,
  hooks: RunHooks,
  work: (run: Run<J>) => Promise<Failure | undefined>,
  judge: (run: Run<J>, ending: Failure | undefined) => Promise<void> | void,
): Promise<Outcome> {
  const sandbox = await sandboxForChecks(job);
  using held = new DisposableStack();
  const run = { ...await openRun(job, hooks, held), sandbox };
  const { outcome } = run;
  const { record } = outcome;
  let leaveTree: (() => string[]) | undefined;
  let ending: Failure | undefined;
  try {
    if (!job.worktree) leaveTree = enterTree(outcome.dir, record.id, job.access !== "read");
    hooks.onStart?.(outcome);
    ending = await work(run);
    noteSecretFiles(run);
  } catch (error) {
    ending = internalFailure(record, error);
  }
  const others = leaveTree?.() ?? [];
  // A view tells its own edits from all others.
  record.overlaps = record.view === "private" ? [] : others;
  removeTree(runFile(outcome.dir, "caches"));
  await judge(run, ending);
  if (outcome.unproven && record.status === "completed") record.status = "unproven";
  warnOfLosses(record);
  closeRun(run);
  return outcome;
}
