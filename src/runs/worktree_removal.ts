import { storeOf } from "../store/files.ts";
import { readRuns, type StoredRun } from "../store/read.ts";
import type { RunRecord } from "../store/record.ts";
import { sizeOf } from "../store/retention.ts";
import { isHalfRestored } from "../store/unapplied.ts";
import type { Context, Env } from "../system/context.ts";
import { isRefusal, messageOf } from "../system/errors.ts";
import { lstat } from "../system/files.ts";
import { basename } from "../system/path.ts";
import { warnOf } from "../system/text.ts";
import { plain } from "../workspace/git/path.ts";
import { readSnapshot } from "../workspace/snapshot/read.ts";
import { differingFromCheckout, editedBetweenRuns, type Gap } from "../workspace/worktree/edits.ts";
import { removeWorktree } from "../workspace/worktree/lifecycle.ts";
import { baseName, copyHomes, copyIn, notesDir, proofName } from "../workspace/worktree/places.ts";
import { listSpares, removeSpare } from "../workspace/worktree/spares.ts";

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
  if (!record.applied && !record.branch && record.changes!.length || isHalfRestored(dir)) {
    return `run ${id} is not applied`;
  }
  const unsaved = runs.flatMap(({ dir }) => readSnapshot(dir)).filter(({ kept }) => !kept);
  if (unsaved.length) return warnOf("it has the only copy", unsaved.map(({ path }) => plain(path)))[0];
  const gaps = runs.map(({ record }, at): Gap => [
    Date.parse(record.finishedAt!),
    at ? Date.parse(runs[at - 1].record.startedAt) : Infinity,
  ]);
  const edited = await editedBetweenRuns(record.worktree!, gaps, env);
  // A follow-up may have written on top of an edit made between two runs, which hides that edit's time.
  if (runs.length > 1 && !record.branch) {
    edited.push(...differingFromCheckout(dir, record.worktree!, record.repo!));
  }
  return warnOf("it has edits that no run made", edited)[0];
}

/** Removes the worktree that `runs` share, or says why it stays. With `discard`, only a live run keeps it. */
export async function removeUnlessNeeded(
  runs: StoredRun[],
  env: Env,
  { discard, spare }: { discard?: boolean; spare?: boolean } = {},
): Promise<string | undefined> {
  const [{ record: { repo, worktree, status } }] = runs;
  try {
    const reason = discard && status !== "running" ? undefined : await reasonToKeep(runs, env);
    if (!reason) await removeWorktree(repo!, worktree!, env, { spare });
    return reason;
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return messageOf(error);
  }
}

/**
 * Removes the copies that hold no work: what a kill left of those that these runs were making or removing, a lost
 * batch's base, and the repository's spare. Returns the bytes freed.
 */
export async function removeIdleCopies(runs: StoredRun[], env: Env): Promise<number> {
  let freed = 0;
  for (
    const [store, those] of Map.groupBy(runs.filter(({ record }) => record.repo), ({ dir }) => storeOf(dir))
  ) {
    const checkout = those[0].record.repo!;
    for (const home of copyHomes(Deno.realPathSync(store), env)) {
      const removeSpares = (source: string): number =>
        listSpares(home, source).reduce((total, spare) => {
          const size = sizeOf(spare);
          removeSpare(spare);
          return total + size;
        }, 0);
      freed += removeSpares(checkout);
      for (const { id, record: { status, worktree } } of those) {
        if (status === "running") continue;
        const isInUse = worktree && basename(worktree) === id && lstat(worktree);
        for (const name of [...isInUse ? [] : [id], baseName(id), proofName(id)]) {
          const copy = copyIn(home, name);
          if (!lstat(copy) && !lstat(notesDir(copy))) continue;
          freed += removeSpares(copy) + sizeOf(copy) + sizeOf(notesDir(copy));
          await removeWorktree(checkout, copy, env, { spare: false });
        }
      }
    }
  }
  return freed;
}
