import { readRuns, type StoredRun } from "../store/read.ts";
import type { RunRecord } from "../store/record.ts";
import { isHalfRestored } from "../store/unapplied.ts";
import { plain } from "../workspace/git/path.ts";
import { readSnapshot } from "../workspace/snapshot/read.ts";
import { warnOf } from "../workspace/changes/watched_files.ts";
import { differingFromCheckout, editedBetweenRuns, type Gap } from "../workspace/worktree/edits.ts";

/** The runs that worked in a run's worktree, newest first. */
export function runsInWorktree({ repo, worktree }: RunRecord): StoredRun[] {
  return worktree ? [...readRuns(repo!).filter(({ record }) => record.worktree === worktree)] : [];
}

/** Why a worktree must stay; undefined if nothing would be lost with it. `runs` are all of its own, newest first. */
export async function reasonToKeep(runs: StoredRun[]): Promise<string | undefined> {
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
  const edited = await editedBetweenRuns(record.worktree!, gaps);
  // A follow-up may have written on top of an edit made between two runs, which hides that edit's time.
  if (runs.length > 1) edited.push(...differingFromCheckout(dir, record.worktree!, record.repo!));
  return warnOf("it has edits that no run made", edited)[0];
}
