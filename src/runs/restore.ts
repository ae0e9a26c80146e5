// Putting a run's changes into the checkout, and taking them out.
import { runFile, siblingDir } from "../store/files.ts";
import { readRecord, type StoredRun } from "../store/read.ts";
import { isDone } from "../store/record.ts";
import { lockRepo } from "../store/repo_lock.ts";
import { isHalfRestored } from "../store/unapplied.ts";
import { saveRecord } from "../store/write.ts";
import type { Context } from "../system/context.ts";
import { DelegateError } from "../system/errors.ts";
import { remove, stat, writePrivate } from "../system/files.ts";
import { warnOf } from "../system/text.ts";
import { addDiscarded } from "../engine/verdict/losses.ts";
import { isOfFile } from "../workspace/edit.ts";
import { removeTree } from "../workspace/worktree/remove_tree.ts";
import { deliverHeld, markHeld } from "./held.ts";
import { type GitPath, plain } from "../workspace/git/path.ts";
import { hasSnapshot, readSnapshot, readWholeSnapshot } from "../workspace/snapshot/read.ts";
import { applyRun, Conflict, undoRun } from "../workspace/snapshot/restore.ts";
import type { Change } from "../workspace/types.ts";
import { filesGone, knownChanges } from "./diff.ts";
import { findRun } from "./find.ts";
import { recoverLost } from "./recover.ts";
import { removeUnlessNeeded, runsInWorktree } from "./worktree_removal.ts";

/** How to apply or undo. */
export interface RestoreOptions extends Context {
  /** Leave out what the run could not keep a copy of, instead of refusing. */
  skipUnsaved?: boolean;
  /** For `apply`: deliver just these paths, which the run held back. */
  only?: string[];
}

/** What `apply` or `undo` did to the checkout. */
export interface Restored {
  id: string;
  applied: boolean;
  changes: Change[];
  /** After `apply`: the run's worktree, if it had to stay. */
  worktree?: string | null;
  warnings: string[];
}

/** Writes the files, and records that. The caller holds the repository's lock. */
async function setApplied(
  { id, dir }: StoredRun,
  applied: boolean,
  options: RestoreOptions,
): Promise<Restored> {
  // Another command may have had its turn since the run was looked up.
  const record = readRecord(dir)!;
  if (!knownChanges({ id, dir, record }).length && !record.ignored.length && !hasSnapshot(dir)) {
    return { id, applied, changes: [], warnings: [] };
  }
  const root = record.repo ?? record.cwd;
  const earlier = runFile(dir, "delivered");
  const wasCutShort = isHalfRestored(dir) || hasSnapshot(earlier);
  if (record.applied === applied && !wasCutShort) {
    throw new DelegateError(
      applied
        ? `the changes of run ${id} are in the checkout already: delegate undo ${id} takes them back`
        : `the changes of run ${id} are not in the checkout: delegate apply ${id} brings them in`,
    );
  }
  if (!hasSnapshot(dir)) throw filesGone(id, "snapshot", `delegate diff ${id} may still have its patch`);
  if (!stat(root)) throw new DelegateError(`the checkout of run ${id} is gone: put ${root} back`);
  // A lost run goes in or out as a whole, so its delivered turns come out first.
  const undone = await undoRun(earlier, root, options.env, { cwd: options.cwd, name: id });
  remove(earlier);
  const edits = readSnapshot(dir);
  // A follow-up's snapshot includes the work of the runs before it in its worktree.
  const included = runsInWorktree(record, options).filter((run) => run.id < id && run.record.applied);
  const mark = runFile(dir, "restoring");
  writePrivate(mark, "");
  let leftOut = new Set<GitPath>();
  const beforeWriting = (
    _: unknown,
    tops: Set<GitPath>,
  ): Promise<void> => (leftOut = tops, Promise.resolve());
  const how = { cwd: options.cwd, skipUnsaved: options.skipUnsaved, over: included[0]?.dir, beforeWriting };
  const changes = await (applied ? applyRun : undoRun)(dir, root, options.env, how).catch((error) => {
    if (!wasCutShort && error instanceof Conflict) remove(mark);
    throw error;
  });
  for (const run of applied ? [] : included) saveRecord(run.dir, { ...run.record, applied });
  for (const { runId, status } of record.tasks ?? []) {
    const part = isDone(status) && readRecord(siblingDir(dir, runId!));
    if (part && part.worktree === null) saveRecord(siblingDir(dir, runId!), { ...part, applied });
  }
  if (applied && leftOut.size) await markHeld({ id, dir, record }, leftOut, options);
  saveRecord(dir, { ...record, applied });
  remove(mark);
  const inexact = applied ? [] : edits.filter(({ before }) => before?.inexact);
  const wasShared = record.view === "in_place" && !record.request?.worktree && !record.tasks;
  const warnings = [
    ...record.status === "lost" ? record.warnings.filter((text) => !text.includes("delegate undo")) : [],
    ...!applied && wasShared
      ? [
        "the run worked in place, where writers cannot be told apart: what others saved during it is undone too",
      ]
      : [],
    ...warnOf("left as they are, since others wrote these ignored paths", [...leftOut].map(plain)),
    ...warnOf("left out", edits.filter(({ kept }) => !kept).map(({ path }) => plain(path))),
    ...warnOf("restored as git stores them", inexact.map(({ path }) => plain(path))),
  ];
  return { id, applied, changes: applied ? changes : [...undone, ...changes], warnings };
}

async function applyOnly({ id, dir }: StoredRun, paths: string[], context: Context): Promise<Restored> {
  const record = readRecord(dir)!;
  if (!record.applied && readWholeSnapshot(dir).some((edit) => !edit.held && isOfFile(edit))) {
    throw new DelegateError(
      `the changes of run ${id} are not in the checkout: run delegate apply ${id} first`,
    );
  }
  const changes = await deliverHeld({ id, dir, record }, paths, context);
  // What they replaced is now in the snapshot alone.
  addDiscarded(record, changes.filter(({ kind }) => kind !== "added").map(({ path }) => path));
  saveRecord(dir, { ...record, applied: true });
  return { id, applied: true, changes, warnings: [] };
}

/**
 * Puts a run's changes into the checkout, all or none, and removes its worktree unless that holds other work.
 * @throws {DelegateError} of the kind `conflict` if other edits are in the way.
 */
export async function apply(ref: string, options: RestoreOptions): Promise<Restored> {
  const run = await recoverLost(await findRun(ref, options), options);
  const { worktree } = run.record;
  knownChanges(run);
  using _lock = await lockRepo(run.dir);
  if (options.only?.length) return await applyOnly(run, options.only, options);
  const restored = await setApplied(run, true, options);
  const reason = worktree && stat(worktree) &&
    await removeUnlessNeeded(runsInWorktree(run.record, options), options.env);
  if (!reason) removeTree(runFile(run.dir, "layer"));
  if (reason) restored.warnings.push(`kept the worktree ${worktree}, as ${reason}`);
  return { ...restored, worktree: reason ? worktree : null };
}

/** Takes a run's changes out of the checkout, all or none. */
export async function undo(ref: string, options: RestoreOptions): Promise<Restored> {
  const run = await recoverLost(await findRun(ref, options), options);
  const { id, record: { overlaps, ignored } } = run;
  if ((knownChanges(run).length || ignored.length) && overlaps.length) {
    throw new DelegateError(
      `run ${id} shared its tree with ${overlaps.join(", ")}, so their changes cannot be told apart: ` +
        `revert by hand from delegate diff ${id}, and use --worktree for runs that overlap`,
    );
  }
  using _lock = await lockRepo(run.dir);
  return await setApplied(run, false, options);
}
