// Checks that are run for another command, with no worker. Nothing that they write is kept.
import { MountError } from "../../confine/namespace.ts";
import { nextLogFile, runFile } from "../../store/files.ts";
import type { StoredRun } from "../../store/read.ts";
import { failedOf } from "../../store/record.ts";
import { makePrivateDir } from "../../system/files.ts";
import { removeTree } from "../../workspace/worktree/remove_tree.ts";
import { withRun } from "../lifecycle.ts";
import { noteCheckDenials } from "../policy/denials.ts";
import type { Run } from "../run.ts";
import { chooseTree } from "../stages.ts";
import type { Job, Outcome, RunHooks } from "../types.ts";
import { judgeByEnding } from "../verdict/judge.ts";
import { enterWorktree, leaveWorktree } from "../worktree.ts";
import { stageInPlace } from "../in_place.ts";
import { type Checked, runCommands } from "./commands.ts";
import { prove } from "./proof.ts";
import { checkThrowaway } from "./throwaway.ts";

async function check(run: Run): Promise<Checked> {
  if (!run.job.worktree) chooseTree(run);
  try {
    if (run.tree) return await checkThrowaway(run, []);
  } catch (error) {
    if (!(error instanceof MountError)) throw error;
    run.tree = undefined;
  }
  // A copy would lack build output and ignored settings, and so say nothing of the checks of a run in place.
  const stage = await stageInPlace(run, "checks");
  const checked = await runCommands({ ...run, stage });
  noteCheckDenials({ ...run, stage }, failedOf(checked.checks));
  return checked;
}

/** Moves the checks' logs to the run that they judged. */
function handOverLogs({ record }: Outcome, { dir }: StoredRun): void {
  makePrivateDir(runFile(dir, "logs"));
  for (const check of record.checks.filter(({ log }) => log)) {
    const log = nextLogFile(dir);
    Deno.copyFileSync(check.log!, log);
    check.log = log;
  }
}

/** Runs a job's checks, on the work of `subject` if there is one, and leaves no run in the store. */
export async function tryChecks(job: Job, hooks: RunHooks, subject?: StoredRun): Promise<Outcome["record"]> {
  const outcome = await withRun({ ...job, record: { ...job.record, isTrial: true } }, hooks, async (run) => {
    const { record } = run.outcome;
    record.changes = [];
    const obstacle = job.worktree && await enterWorktree(run);
    const { checks, error } = obstacle ? { checks: [], error: obstacle } : await check(run);
    record.checks = checks;
    const ending = error ?? (subject && await prove(run, subject));
    if (job.worktree) await leaveWorktree(run);
    return ending;
  }, judgeByEnding);
  if (subject) handOverLogs(outcome, subject);
  removeTree(outcome.dir);
  return outcome.record;
}
