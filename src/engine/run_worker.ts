import { withRun } from "./lifecycle.ts";
import { takeRounds } from "./rounds.ts";
import { chooseTree } from "./stages.ts";
import type { Outcome, RunHooks, WorkerJob } from "./types.ts";
import { judge } from "./verdict/judge.ts";

/** Runs a job to its end. Whatever the worker does, no process is left and the outcome says what happened. */
export function runWorker(job: WorkerJob, hooks: RunHooks = {}): Promise<Outcome> {
  return withRun(job, hooks, async (run) => {
    if (!job.worktree) {
      chooseTree(run);
      return await takeRounds(run);
    }
    const { enterWorktree, leaveWorktree } = await import("./worktree.ts");
    const obstacle = await enterWorktree(run);
    if (job.session && !run.tree && run.repo?.root !== job.worktree.continues?.worktree) {
      run.job.brief += `\n\nYour directory is now ${run.job.cwd}. Earlier paths are gone.`;
    }
    const ending = obstacle ?? await takeRounds(run);
    await leaveWorktree(run);
    return ending;
  }, judge);
}
