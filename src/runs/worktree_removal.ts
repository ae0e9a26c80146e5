import { readRuns, type StoredRun } from "../store/read.ts";
import type { RunRecord } from "../store/record.ts";
import { isHalfRestored } from "../store/unapplied.ts";
import type { Context, Env } from "../system/context.ts";
import { isDelegateError, messageOf, systemCode } from "../system/errors.ts";
import { warnOf } from "../system/text.ts";
import { plain } from "../workspace/git/path.ts";
import { readSnapshot } from "../workspace/snapshot/read.ts";
import { differingFromCheckout, editedBetweenRuns, type Gap } from "../workspace/worktree/edits.ts";
import { removeWorktree } from "../workspace/worktree/lifecycle.ts";

/** The runs that worked in a run's worktree, newest first. */
export function runsInWorktree({ repo, worktree }: RunRecord, context: Context): StoredRun[] {
  return worktree
    ? [...readRuns({ ...context, root: repo! }).filter(({ record }) => record.worktree === worktree)]
    : [];
}

/** Why a worktree must stay; undefined if nothing would be lost with it. `runs` are all of its own, newest first. */
async function reasonToKeep(runs: StoredRun[], env: Env): Promise<string | undefined> {
  const live = runs.find(({ record }) => record.status === "running");
  if (live) return `run ${live.id} is using it`;
  const [{ id, dir, record }] = runs;
  const unknown = runs.find(({ record }) => !record.changes || !record.finishedAt);
  if (unknown) return `what run ${unknown.id} changed in it is unknown`;
  if (!record.applied && record.changes!.length || isHalfRestored(dir)) return `run ${id} is not applied`;
  const unsaved = runs.flatMap(({ dir }) => readSnapshot(dir)).filter(({ kept }) => !kept);
  if (unsaved.length) return warnOf("it has the only copy", unsaved.map(({ path }) => plain(path)))[0];
  const gaps = runs.map(({ record }, at): Gap => [
    Date.parse(record.finishedAt!),
    at ? Date.parse(runs[at - 1].record.startedAt) : Infinity,
  ]);
  const edited = await editedBetweenRuns(record.worktree!, gaps, env);
  // A follow-up may have written on top of an edit made between two runs, which hides that edit's time.
  if (runs.length > 1) edited.push(...differingFromCheckout(dir, record.worktree!, record.repo!));
  return warnOf("it has edits that no run made", edited)[0];
}

/** Removes the worktree that `runs` share, or says why it stays. With `discard`, only a live run keeps it. */
export async function removeUnlessNeeded(
  runs: StoredRun[],
  env: Env,
  discard?: boolean,
): Promise<string | undefined> {
  const [{ record: { repo, worktree, status } }] = runs;
  try {
    const reason = discard && status !== "running" ? undefined : await reasonToKeep(runs, env);
    if (!reason) await removeWorktree(repo!, worktree!, env);
    return reason;
  } catch (error) {
    if (!systemCode(error) && !isDelegateError(error)) throw error;
    return messageOf(error);
  }
}
