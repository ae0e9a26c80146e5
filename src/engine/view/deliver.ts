// Brings a stage's saved edits into its tree, and into the run's changes.
import { runFile } from "../../store/files.ts";
import { lockRepo } from "../../store/repo_lock.ts";
import { remove, writePrivate } from "../../system/files.ts";
import { join } from "../../system/path.ts";
import { warnOf } from "../../system/text.ts";
import { isOfFile } from "../../workspace/edit.ts";
import { type GitPath, plain } from "../../workspace/git/path.ts";
import { foldRuns } from "../../workspace/snapshot/fold.ts";
import { SNAPSHOT_DIR } from "../../workspace/snapshot/names.ts";
import { hasSnapshot, readWholeSnapshot } from "../../workspace/snapshot/read.ts";
import { applyRun, Conflict, undoRun } from "../../workspace/snapshot/restore.ts";
import type { Step } from "../../workspace/snapshot/restore_plan.ts";
import { moveSaved, type Saved, saveEdits } from "../../workspace/snapshot/save.ts";
import { setChanges } from "../changes.ts";
import type { Run } from "../run.ts";
import type { ViewStage } from "./types.ts";

/** Adds the snapshot in a stage's folder to the run's. `saved` is what it holds, where that is known. */
export async function joinRun(run: Run, { dir, tree }: ViewStage, saved?: Saved): Promise<void> {
  const { job, outcome } = run;
  if (saved && !hasSnapshot(outcome.dir)) {
    moveSaved(dir, outcome.dir);
    setChanges(run, saved);
  } else if (hasSnapshot(dir)) {
    setChanges(run, await foldRuns([outcome.dir, dir], outcome.dir, tree.root, job.context.env));
  }
  remove(join(dir, SNAPSHOT_DIR));
}

/**
 * Applies a stage's snapshot to the checkout. What joins the run is the checkout just before against just after.
 * @throws {Conflict} and then nothing was changed.
 */
export async function deliverToCheckout(run: Run, stage: ViewStage, saved?: Saved): Promise<void> {
  const { job: { context: { env, cwd } }, outcome: { record, dir: runDir } } = run;
  const { dir, tree: { root } } = stage;
  if (!hasSnapshot(dir)) return await joinRun(run, stage, saved);
  using _lock = await lockRepo(runDir);
  const mark = runFile(runDir, "restoring");
  const adaptedDir = join(dir, "adapted");
  let adapted: Saved | undefined;
  const beforeWriting = async (steps: Step[], leftOut: Set<GitPath>): Promise<void> => {
    const edits = readWholeSnapshot(dir).map((edit) =>
      leftOut.has(edit.ignored!) ? { ...edit, held: true } : edit
    );
    const others = edits.filter((edit) => edit.held || !isOfFile(edit));
    if (
      leftOut.size || steps.length + others.length < edits.length || steps.some(({ isAdapted }) => isAdapted)
    ) {
      adapted = await saveEdits(adaptedDir, root, [...steps, ...others], env);
    }
    record.warnings.push(...warnOf("others wrote these ignored paths meanwhile", [...leftOut].map(plain)));
    writePrivate(mark, "");
  };
  await applyRun(dir, root, env, {
    cwd,
    beforeWriting,
    renames: saved?.changes.filter(({ from }) => from),
  });
  if (adapted) moveSaved(adaptedDir, dir);
  await joinRun(run, stage, adapted ?? saved);
  remove(mark);
}

/** Keeps a stage's work for `apply`. What earlier turns delivered is taken back, so that the run is out as a whole. */
export async function withhold(run: Run, stage: ViewStage, saved: Saved): Promise<void> {
  const { job: { context: { env, cwd } }, outcome: { record, dir } } = run;
  if (record.applied && hasSnapshot(dir)) {
    using _lock = await lockRepo(dir);
    const mark = runFile(dir, "restoring");
    writePrivate(mark, "");
    try {
      await undoRun(dir, stage.tree.root, env, { cwd });
      remove(mark);
    } catch (error) {
      if (!(error instanceof Conflict)) throw error;
      record.warnings.push(
        "What the run's earlier turns changed is in the checkout, and could not be taken back.",
      );
    }
  }
  record.applied = false;
  await joinRun(run, stage, saved);
}
