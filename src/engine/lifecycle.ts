import { type Failure, failure } from "../agents/failures.ts";
import { summaryOf } from "../markdown/summary.ts";
import type { Sandbox } from "../confine/sandbox.ts";
import { enterTree } from "../store/live.ts";
import type { RunRecord } from "../store/record.ts";
import { applyRetention } from "../store/retention.ts";
import { saveLastRecord } from "../store/write.ts";
import { attempt, messageOf } from "../system/errors.ts";
import { writePrivate } from "../system/files.ts";
import { join } from "../system/path.ts";
import { sandboxForChecks } from "./checks/checks.ts";
import { openRun, type Run } from "./open_run.ts";
import type { Outcome, RunHooks, Task } from "./types.ts";

/** Turns an error of our own into a failure, so that the run still ends in a record. */
function mishap(record: RunRecord, error: unknown): Failure {
  // Those noted so far may be only a part, and would be applied or undone as if they were the whole.
  Object.assign(record, { changes: null, lineCounts: [] });
  return failure("internal", `the run could not be finished: ${messageOf(error)}`);
}

function closeRun({ task, outcome: { record, dir, report }, store, events, stderr }: Run): void {
  attempt(() => applyRetention(store, events.size + stderr.size));
  if (task.keepSession === false) record.sessionId = null;
  if (record.overlaps.length && record.changes?.length) {
    record.warnings.push(
      `This run overlapped with ${
        record.overlaps.join(", ")
      } in one tree: their changes cannot be told apart, or undone.`,
    );
  }
  record.warnings = [...new Set(record.warnings)];
  record.summary = summaryOf(report);
  record.finishedAt = new Date().toISOString();
  try {
    if (report) writePrivate(join(dir, "report.md"), report);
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
export async function conduct(
  task: Task,
  hooks: RunHooks,
  work: (run: Run, sandbox: Sandbox | undefined) => Promise<Failure | undefined>,
  judge: (task: Task, outcome: Outcome, ending: Failure | undefined) => void,
): Promise<Outcome> {
  const sandbox = await sandboxForChecks(task);

  using held = new DisposableStack();
  const run = await openRun(task, hooks, held);
  const { outcome } = run;
  const { record } = outcome;
  let leaveTree: (() => string[]) | undefined;
  let ending: Failure | undefined;
  try {
    if (!task.worktree) leaveTree = enterTree(outcome.dir, record.id, task.access !== "read");
    hooks.onStart?.(outcome);
    ending = await work(run, sandbox);
  } catch (error) {
    ending = mishap(record, error);
  }
  record.overlaps = leaveTree?.() ?? [];
  judge(run.task, outcome, ending);
  closeRun(run);
  return outcome;
}
