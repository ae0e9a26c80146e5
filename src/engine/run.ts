import { checkSupport } from "../agents/support.ts";
import { conduct } from "./lifecycle.ts";
import { checkDepth } from "./worker/environment.ts";
import { judge } from "./verdict/judge.ts";
import { work } from "./rounds.ts";
import type { Outcome, RunHooks, Task } from "./types.ts";
import { enterWorktree, leaveWorktree } from "./worktree.ts";

/** Throws a `UserError` for a task that must not start. Nothing has been written by then. */
export function checkTask(task: Task): void {
  checkDepth();
  for (const worker of [task, ...task.fallbacks ?? []]) checkSupport(worker.agent, { ...task, ...worker });
}

/** Runs a task to its end. Whatever the worker does, no process is left and the outcome says what happened. */
export function runTask(task: Task, hooks: RunHooks = {}): Promise<Outcome> {
  checkTask(task);
  return conduct(task, hooks, async (run, sandbox) => {
    if (!task.worktree) return await work(run, sandbox);
    const ending = await enterWorktree(run, sandbox) ?? await work(run, sandbox);
    await leaveWorktree(run);
    return ending;
  }, judge);
}
