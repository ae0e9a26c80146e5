// What `apply` and `undo` have in common.
import { runFile } from "../../store/files.ts";
import { entriesOfMembers, readEntries, readRecord, type StoredRun } from "../../store/read.ts";
import { isDone } from "../../store/record.ts";
import { isHalfRestored } from "../../store/unapplied.ts";
import { updateRecord } from "../../store/write.ts";
import type { Context } from "../../system/context.ts";
import { remove, writePrivate } from "../../system/files.ts";
import { warnOf } from "../../system/text.ts";
import { plain } from "../../workspace/git/path.ts";
import { hasSnapshot, readSnapshot } from "../../workspace/snapshot/read.ts";
import { Conflict, undoRun } from "../../workspace/snapshot/restore.ts";
import type { Change } from "../../workspace/types.ts";
import { filesGone, knownChanges } from "../diff.ts";
import { runsInWorktree } from "../worktree_removal.ts";

/** A run as it is now: another command may have had its turn since it was looked up. */
export function reread(run: StoredRun): StoredRun {
  return { ...run, record: readRecord(run.dir)! };
}

/** Whether a run has anything to apply or undo. Refuses one whose changes are unknown, or no longer kept. */
export function hasWork(run: StoredRun): boolean {
  const { id, dir, record } = run;
  if (hasSnapshot(dir)) return Boolean(knownChanges(run));
  if (!knownChanges(run).length && !record.ignored.length) return false;
  throw filesGone(id, "snapshot", `delegate diff ${id} may still have its patch`);
}

/** Whether the checkout may hold a part of the run, since something was killed. */
export function wasCutShort({ dir }: StoredRun): boolean {
  return isHalfRestored(dir) || hasSnapshot(runFile(dir, "delivered"));
}

/** A lost run goes in or out as a whole, so the turns that it delivered come out first. */
export async function takeBackTurns(
  { dir }: StoredRun,
  root: string,
  { cwd, env }: Context,
): Promise<Change[]> {
  const earlier = runFile(dir, "delivered");
  const undone = await undoRun(earlier, root, env, { cwd });
  remove(earlier);
  return undone;
}

/** The applied runs before this one in its worktree, whose work its snapshot includes. */
export function includedRuns({ id, record }: StoredRun, context: Context): StoredRun[] {
  return runsInWorktree(record, context).filter((run) => run.id < id && run.record.applied);
}

export function renamesOf({ record }: StoredRun): Change[] {
  return record.changes?.filter(({ from }) => from) ?? [];
}

/** Runs `write` under a mark that a kill would leave. */
export async function whileRestoring<T>(runs: StoredRun[], write: () => Promise<T>): Promise<T> {
  const marks = runs.map(({ dir }) => runFile(dir, "restoring"));
  const fresh = runs.filter(({ dir }) => !isHalfRestored(dir)).map(({ dir }) => runFile(dir, "restoring"));
  for (const mark of marks) writePrivate(mark, "");
  const result = await write().catch((error) => {
    if (error instanceof Conflict) fresh.forEach(remove);
    throw error;
  });
  marks.forEach(remove);
  return result;
}

/** Records where a run's changes are, and so those of the members that they came from. */
export function noteLanding(
  { dir, record }: StoredRun,
  where: { applied: boolean } | { branch: string },
): void {
  const members = record.tasks?.filter(({ status }) => isDone(status)) ??
    record.candidates?.filter(({ chosen }) => chosen);
  for (const member of readEntries(entriesOfMembers(members ?? [], dir))) {
    if (member.record.worktree === null) noteLanding(member, where);
  }
  updateRecord(dir, record, where);
}

/** What a caller must hear of a run's files, whichever way they go. */
export function warningsOn({ dir, record }: StoredRun): string[] {
  return [
    // Nobody has seen a lost run's warnings yet.
    ...record.status === "lost" ? record.warnings.filter((text) => !text.includes("delegate undo")) : [],
    ...warnOf("left out", readSnapshot(dir).filter(({ kept }) => !kept).map(({ path }) => plain(path))),
  ];
}

/** The warning for ignored paths that others have written. */
export function warnOfLeftOut(tops: Set<string>): string[] {
  return warnOf("left as they are, since others wrote these ignored paths", [...tops].map(plain));
}
