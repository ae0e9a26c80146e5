// The end of a stage that had a view.
import { type Failure, failure } from "../../agents/failures.ts";
import { isDelegateError } from "../../system/errors.ts";
import { remove } from "../../system/files.ts";
import { join } from "../../system/path.ts";
import { warnOf } from "../../system/text.ts";
import { isCallerFile } from "../../workspace/changes/caller_files.ts";
import { type Edit, isChange, isOfFile } from "../../workspace/edit.ts";
import { plain } from "../../workspace/git/path.ts";
import { applyRun, Conflict } from "../../workspace/snapshot/restore.ts";
import { type Saved, saveEdits } from "../../workspace/snapshot/save.ts";
import { VIEW_FILE } from "../../workspace/snapshot/names.ts";
import type { ViewEdits } from "../../workspace/view/edits.ts";
import type { Run } from "../run.ts";
import { discardedPaths } from "../../workspace/changes/discarded.ts";
import { addDiscarded } from "../verdict/losses.ts";
import { conflictFailure, secretFailure } from "../verdict/undelivered.ts";
import { collectEdits } from "./collect.ts";
import { deliverToCheckout, joinRun, withhold } from "./deliver.ts";
import { isWorthNaming } from "./held.ts";
import { closeView } from "./open.ts";
import { inspectPrivateGit } from "./private_git.ts";
import { reachTree } from "./tree.ts";
import type { ViewStage } from "./types.ts";

/** The edits in a stage's view. `base` is the way to its tree. */
export function collect(
  run: Run,
  { view, tree: { repo }, baseline }: ViewStage,
  base: string,
): Promise<ViewEdits> {
  const start = baseline?.start;
  const overlays = view.overlays.map((overlay) => ({ ...overlay, base }));
  return collectEdits(run.outcome, { ...view, overlays }, { repo, start }, run.job.context);
}

/** Applies a stage's snapshot to its tree, and adds it to the run's. */
export async function deliver(run: Run, stage: ViewStage, base: string, saved?: Saved): Promise<void> {
  if (stage.tree.root === stage.tree.origin) return await deliverToCheckout(run, stage, saved);
  await applyRun(stage.dir, base, run.job.context.env);
  await joinRun(run, stage, saved);
}

/** Why a turn's edits must not be delivered unasked. */
function objection(run: Run, fault: string | undefined, edits: Edit[]): Failure | undefined {
  const { id } = run.outcome.record;
  if (fault) {
    return failure(
      "git_state",
      `the worker ${fault}, so its files are not the work. Nothing was delivered: see delegate diff ${id}`,
    );
  }
  return secretFailure(id, run.job.worktree ? [] : run.secrets.filesGaining(edits));
}

async function finish(run: Run, stage: ViewStage): Promise<Failure | undefined> {
  const { job, outcome } = run;
  const { record } = outcome;
  const { dir, tree } = stage;
  using base = await reachTree(run, tree);
  const found = await collect(run, stage, base.path);
  const isReading = job.access === "read";
  const edits = found.edits.map((edit) => isReading && edit.ignored ? { ...edit, held: true } : edit);
  const git = await inspectPrivateGit(run, stage, found.gitDirs);
  const saved = await saveEdits(dir, tree.root, edits, job.context.env);
  remove(join(dir, VIEW_FILE));
  outcome.disturbed ||= git.isChanged ||
    edits.some((edit) => isOfFile(edit) && (!edit.ignored || isWorthNaming(edit.ignored)));
  record.warnings.push(...saved.warnings, ...git.warnings);
  if (isReading) {
    record.applied &&= !edits.some(isOfFile);
    return void await joinRun(run, stage, saved);
  }
  const willRun = edits.filter((edit) => isChange(edit) && isCallerFile(edit.path)).map(({ path }) =>
    plain(path)
  );
  record.warnings.push(...warnOf("changed files will run with the caller's rights", willRun));
  const start = stage.baseline?.start;
  if (start) {
    addDiscarded(record, (await discardedPaths(start, edits.filter(isChange))).map(plain));
  }
  let refusal = objection(run, git.fault, edits);
  try {
    if (!refusal || job.worktree) await deliver(run, stage, base.path, saved);
    if (job.worktree || !refusal) return refusal;
  } catch (error) {
    if (!isDelegateError(error)) throw error;
    refusal = error instanceof Conflict
      ? conflictFailure(record.id, error)
      : failure("storage", `${error.message}, with delegate apply ${record.id}`);
  }
  await withhold(run, stage, saved);
  return refusal;
}

/** Delivers what a worker did in its view, and closes that. Returns why the run fails, if that was not possible. */
export async function finishTurn(run: Run, stage: ViewStage): Promise<Failure | undefined> {
  try {
    const refusal = await finish(run, stage);
    closeView(stage);
    return refusal;
  } finally {
    // After an error of ours the folder stays, as it may hold the only copy of the work.
    stage.namespace[Symbol.dispose]();
  }
}
