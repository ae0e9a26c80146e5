import { checkSupport } from "../agents/support.ts";
import { summaryOf } from "../markdown/summary.ts";
import { enterTree } from "../store/live.ts";
import { applyRetention } from "../store/retention.ts";
import { saveRecord } from "../store/write.ts";
import { messageOf, UserError } from "../system/errors.ts";
import { writePrivate } from "../system/files.ts";
import { join } from "../system/path.ts";
import { sandboxForChecks } from "./checks.ts";
import { checkDepth } from "./environment.ts";
import { judge } from "./judge.ts";
import { openRun, type Run } from "./open_run.ts";
import { repoOf } from "./place.ts";
import { work } from "./rounds.ts";
import type { Outcome, RunHooks, Task } from "./types.ts";
import { enterWorktree, leaveWorktree } from "./worktree.ts";

/** Throws a `UserError` for a task that must not start. Nothing has been written by then. */
export function checkTask(task: Task): void {
  checkDepth();
  for (const worker of [task, ...task.fallbacks ?? []]) checkSupport(worker.agent, { ...task, ...worker });
}

function closeRun({ outcome: { record, dir, report }, store, events, stderr }: Run): void {
  applyRetention(store, events.size + stderr.size);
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
    saveRecord(dir, record);
  } catch (error) {
    record.warnings.push(`The run's record could not be saved: ${messageOf(error)}`);
  }
}

/** Runs a task to its end. Whatever the worker does, no process is left and the outcome says what happened. */
export async function runTask(task: Task, hooks: RunHooks = {}): Promise<Outcome> {
  checkTask(task);
  const sandbox = await sandboxForChecks(task);
  const repo = await repoOf(task.cwd);
  if (task.worktree && !repo) {
    throw new UserError("--worktree needs a git repository: run it in one, or drop the flag");
  }
  using held = new DisposableStack();
  const run = openRun(task, hooks, repo, held);
  const { outcome } = run;
  const { record } = outcome;
  const leaveTree = task.worktree ? undefined : enterTree(outcome.dir, record.id, task.access !== "read");
  hooks.onStart?.(outcome);
  const failure = (task.worktree && await enterWorktree(run)) ?? await work(run, sandbox);
  if (leaveTree) record.overlaps = leaveTree();
  else await leaveWorktree(run);
  judge(run.task, outcome, failure);
  closeRun(run);
  return outcome;
}
