// What `diff`, `apply` and `undo` have in common.
import { readRecord, type StoredRun } from "../store/read.ts";
import { isHalfRestored, RESTORING_MARK } from "../store/unapplied.ts";
import { saveRecord } from "../store/write.ts";
import { UserError } from "../system/errors.ts";
import { remove, stat, writePrivate } from "../system/files.ts";
import type { FlagTable, FlagValues } from "../system/flags.ts";
import { hanging } from "../system/layout.ts";
import { join } from "../system/path.ts";
import { oneLine } from "../system/text.ts";
import { plain } from "../workspace/git/path.ts";
import { hasSnapshot, readSnapshot } from "../workspace/snapshot/read.ts";
import { applyRun, Conflict, undoRun } from "../workspace/snapshot/restore.ts";
import type { Change } from "../workspace/types.ts";
import { warnOf } from "../workspace/changes/watched_files.ts";
import { atMost, findRun } from "./find.ts";
import { runsInWorktree } from "./worktree_removal.ts";

const MAX_LISTED = 20;

/** The options of `apply` and `undo`. */
export const restoreFlags: FlagTable = {
  "skip-unsaved": { help: "Leave out what the run could not keep a copy of, such as a very large file" },
};

/** The one run that a command's words name. */
export function namedRun(command: string, words: string[]): Promise<StoredRun> {
  return findRun(atMost(1, words, `${command} takes one run`)[0]);
}

/** A run's changes. Refuses a run whose changes are not known. */
export function knownChanges({ id, record: { status, changes, repo, worktree, cwd } }: StoredRun): Change[] {
  if (status === "running") {
    throw new UserError(`run ${id} is still running: use delegate wait ${id}, or delegate cancel ${id}`);
  }
  if (!repo) throw new UserError(`run ${id} was outside a git repository, so its changes were not recorded`);
  if (changes && status !== "lost") return changes;
  const why = status === "lost" ? "was lost before it could record" : "could not record";
  throw new UserError(`run ${id} ${why} its changes: see git status in ${worktree ?? cwd}`);
}

/** The refusal for a run whose files `clean` or their age has removed. */
export function filesGone(id: string, what: string, advice: string): UserError {
  return new UserError(`the ${what} of run ${id} is no longer kept: ${advice}`);
}

/** Puts a run's changes into the checkout or takes them out, and records that. The caller holds the run's place. */
export async function setApplied(
  { id, dir }: StoredRun,
  applied: boolean,
  flags: FlagValues,
): Promise<{ changes: Change[]; warnings: string[] }> {
  // Another command may have had its turn since the run was looked up.
  const record = readRecord(dir)!;
  if (!knownChanges({ id, dir, record }).length) return { changes: [], warnings: [] };
  const wasCutShort = isHalfRestored(dir);
  if (record.applied === applied && !wasCutShort) {
    throw new UserError(
      applied
        ? `the changes of run ${id} are in the checkout already: delegate undo ${id} takes them back`
        : `the changes of run ${id} are not in the checkout: delegate apply ${id} brings them in`,
    );
  }
  if (!hasSnapshot(dir)) throw filesGone(id, "snapshot", `delegate diff ${id} may still have its patch`);
  if (!stat(record.repo!)) throw new UserError(`the checkout of run ${id} is gone: put ${record.repo} back`);
  const edits = readSnapshot(dir);
  // A follow-up's snapshot includes the work of the runs before it in its worktree.
  const included = runsInWorktree(record).filter((run) => run.id < id && run.record.applied);
  const mark = join(dir, RESTORING_MARK);
  writePrivate(mark, "");
  const changes = await (applied ? applyRun : undoRun)(dir, record.repo!, {
    skipUnsaved: Boolean(flags["skip-unsaved"]),
    over: included[0]?.dir,
  }).catch((error) => {
    if (!wasCutShort && error instanceof Conflict) remove(mark);
    throw error;
  });
  if (!applied) { for (const run of included) saveRecord(run.dir, { ...run.record, applied }); }
  for (const { runId, status } of record.tasks ?? []) {
    const part = status === "completed" && readRecord(join(dir, "..", runId!));
    if (part && part.worktree === null) saveRecord(join(dir, "..", runId!), { ...part, applied });
  }
  saveRecord(dir, { ...record, applied });
  remove(mark);
  const inexact = applied ? [] : edits.filter(({ before }) => before?.inexact);
  const warnings = [
    ...warnOf("left out", edits.filter(({ kept }) => !kept).map(({ path }) => plain(path))),
    ...warnOf("restored as git stores them", inexact.map(({ path }) => plain(path))),
  ];
  return { changes, warnings };
}

/** A headline, the first of the files, and the warnings. */
export function describeRestore(headline: string, changes: Change[], warnings: string[]): string {
  const lines = changes.slice(0, MAX_LISTED).map(({ kind, path }) => `  ${kind.padEnd(9)}${oneLine(path)}`);
  if (changes.length > MAX_LISTED) lines.push(`  and ${changes.length - MAX_LISTED} more`);
  return `${[headline, ...lines].join("\n")}\n${warnings.map((text) => hanging("warning: ", text)).join("")}`;
}
