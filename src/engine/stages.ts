// Each stage of a run has a view, or works in place.
import { type Failure, failure } from "../agents/failures.ts";
import { MountError } from "../confine/namespace.ts";
import { bestEffort } from "../system/errors.ts";
import { unlessGitFails } from "../workspace/errors.ts";
import { dirtyLines } from "../workspace/git/status.ts";
import { coverOutsideGit, rootOf, startBaseline, watchingTree } from "./changes.ts";
import type { Run } from "./run.ts";
import { stageInPlace } from "./in_place.ts";
import type { Stage } from "./types.ts";
import { type CheckWrites, finishChecks } from "./view/check_writes.ts";
import { finishTurn } from "./view/finish.ts";
import { mayHaveView } from "./view/obstacles.ts";
import { closeView, openView } from "./view/open.ts";
import { checkoutTree } from "./view/tree.ts";

/** Has a run in the checkout try a view. */
export function chooseTree(run: Run): void {
  const root = rootOf(run);
  if (mayHaveView(run, root)) run.tree = checkoutTree(root, run.repo);
}

/** Opens the stage for a worker's turn. Only the first turn may fall back to working in place. */
export async function openTurn(run: Run): Promise<Stage | Failure> {
  try {
    if (run.tree) return run.view ??= await openView(run, "worker", run.tree);
  } catch (error) {
    if (!(error instanceof MountError)) throw error;
    if (run.outcome.record.view === "private") {
      return failure("sandbox_unavailable", `cannot mount the run's view: ${error.message}`);
    }
    run.tree = undefined;
  }
  const refusal = coverOutsideGit(run);
  if (refusal) return refusal;
  run.baseline ??= startBaseline(run);
  return await stageInPlace(run, "worker", await run.baseline);
}

/** Delivers a turn's view, if it had one. Returns why that was not possible. */
export async function closeTurn(run: Run): Promise<Failure | undefined> {
  const { view, job, outcome, repo } = run;
  run.view = run.stage = undefined;
  if (!view) return undefined;
  await run.containment.killStrays();
  const refusal = await finishTurn(run, view);
  if (job.listsDirtyFiles && repo && !job.worktree) {
    outcome.statusLines = await unlessGitFails(dirtyLines(repo)) ?? null;
  }
  return refusal;
}

/** Runs the checks in a stage of their own, and gives what they wrote. */
export async function inChecksStage<T>(
  run: Run,
  action: () => Promise<T>,
): Promise<{ result: T } & CheckWrites> {
  const { tree, job } = run;
  // A check that needs the user's own rights may need their real files too, as a container does.
  if (!tree || job.verifyUnsandboxed && !job.worktree) return await watchingTree(run, action);
  const stage = run.stage = await openView(run, "checks", tree);
  try {
    return { result: await action(), ...await finishChecks(run, stage) };
  } finally {
    run.stage = undefined;
    bestEffort(() => closeView(stage));
  }
}
