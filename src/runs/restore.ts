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
import { plain } from "../workspace/git/path.ts";
import { hasSnapshot, readSnapshot } from "../workspace/snapshot/read.ts";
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
  if (!knownChanges({ id, dir, record }).length && !hasSnapshot(dir)) {
    return { id, applied, changes: [], warnings: [] };
  }
  const wasCutShort = isHalfRestored(dir);
  if (record.applied === applied && !wasCutShort) {
    throw new DelegateError(
      applied
        ? `the changes of run ${id} are in the checkout already: delegate undo ${id} takes them back`
        : `the changes of run ${id} are not in the checkout: delegate apply ${id} brings them in`,
    );
  }
  if (!hasSnapshot(dir)) throw filesGone(id, "snapshot", `delegate diff ${id} may still have its patch`);
  if (!stat(record.repo!)) {
    throw new DelegateError(`the checkout of run ${id} is gone: put ${record.repo} back`);
  }
  const edits = readSnapshot(dir);
  // A follow-up's snapshot includes the work of the runs before it in its worktree.
  const included = runsInWorktree(record, options).filter((run) => run.id < id && run.record.applied);
  const mark = runFile(dir, "restoring");
  writePrivate(mark, "");
  const how = { cwd: options.cwd, skipUnsaved: options.skipUnsaved, over: included[0]?.dir };
  const changes = await (applied ? applyRun : undoRun)(dir, record.repo!, options.env, how).catch((error) => {
    if (!wasCutShort && error instanceof Conflict) remove(mark);
    throw error;
  });
  for (const run of applied ? [] : included) saveRecord(run.dir, { ...run.record, applied });
  for (const { runId, status } of record.tasks ?? []) {
    const part = isDone(status) && readRecord(siblingDir(dir, runId!));
    if (part && part.worktree === null) saveRecord(siblingDir(dir, runId!), { ...part, applied });
  }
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
    ...warnOf("left out", edits.filter(({ kept }) => !kept).map(({ path }) => plain(path))),
    ...warnOf("restored as git stores them", inexact.map(({ path }) => plain(path))),
  ];
  return { id, applied, changes, warnings };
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
  const restored = await setApplied(run, true, options);
  const reason = worktree && stat(worktree) &&
    await removeUnlessNeeded(runsInWorktree(run.record, options), options.env);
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
