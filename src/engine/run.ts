import { checkSupport } from "../agents/support.ts";
import { applyRetention } from "../store/retention.ts";
import { saveRecord } from "../store/write.ts";
import { messageOf } from "../system/errors.ts";
import { writePrivate } from "../system/files.ts";
import { join } from "../system/path.ts";
import { oneLine } from "../system/text.ts";

import { noteChanges } from "./changes.ts";
import { checkDepth } from "./environment.ts";
import { judge } from "./judge.ts";
import { openRun, type Run } from "./open_run.ts";
import { repoOf } from "./place.ts";
import { takeTurn } from "./turn.ts";
import type { Outcome, RunHooks, Task } from "./types.ts";

/** Throws a `UserError` for a task that must not start. Nothing has been written by then. */
export function checkTask(task: Task): void {
  checkDepth();
  checkSupport(task.agent, task);
}

function closeRun({ outcome: { record, dir, report }, store, events, stderr }: Run): void {
  applyRetention(store, events.size + stderr.size);
  record.summary = oneLine(report, 500);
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
  using held = new DisposableStack();
  const repo = await repoOf(task.cwd);
  const run = openRun(task, hooks, repo, held);
  const { outcome } = run;
  hooks.onStart?.(outcome);
  const failure = await takeTurn(run);
  await noteChanges(run);
  judge(task, outcome, failure);
  closeRun(run);
  return outcome;
}
