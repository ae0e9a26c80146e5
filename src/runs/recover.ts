// Works out the changes of a run that could not record them, from what it left in the store.
import { removePlaceholders } from "../engine/placeholders.ts";
import { SecretSet } from "../engine/secrets/secret_set.ts";
import { addDiscarded, warnOfLosses } from "../engine/verdict/losses.ts";
import { runFile, siblingDir } from "../store/files.ts";
import { overlapsOf } from "../store/live.ts";
import { readRecord, type StoredRun } from "../store/read.ts";
import type { RunRecord } from "../store/record.ts";
import { lockRepo } from "../store/repo_lock.ts";
import { backupsIn, hasOpenView } from "../store/unapplied.ts";
import { saveLastRecord } from "../store/write.ts";
import type { Context } from "../system/context.ts";
import { readText, remove, stat } from "../system/files.ts";
import { join, relative } from "../system/path.ts";
import { hasBackup, loadBackup } from "../workspace/changes/backup.ts";
import { compare, release } from "../workspace/changes/compare.ts";
import { findUsableRepo } from "../workspace/git/repo.ts";
import { foldRuns, keepRewrites } from "../workspace/snapshot/fold.ts";
import { EARLIER_DIR } from "../workspace/snapshot/names.ts";
import { hasSnapshot, readSnapshot } from "../workspace/snapshot/read.ts";
import { removeTree } from "../workspace/worktree/remove_tree.ts";
import { saveOpenView } from "./recover_view.ts";

/** Turns the backup in `folder` into a snapshot there. False if git or the disk fails. */
async function finishComparing(
  folder: string,
  { dir, record }: StoredRun,
  { env }: Context,
): Promise<boolean> {
  const endedAt = record.finishedAt ? new Date(record.finishedAt) : stat(runFile(dir, "killed"))?.mtime;
  const baseline = loadBackup(folder, env);
  // All that is in a worktree must be saved, whoever wrote it.
  const { warnings, discarded } = await compare(baseline, record.worktree ? undefined : endedAt?.getTime());
  release(baseline);
  if (baseline.isNeeded) return false;
  const isOfChecks = folder === runFile(dir, "checks");
  if (isOfChecks && hasSnapshot(folder)) keepRewrites(folder, dir, record.repo ?? record.cwd, discarded);
  record.warnings.push(...warnings);
  addDiscarded(record, discarded);
  return true;
}

/** The run whose unapplied work a follow-up went on with, and includes. */
function continuedDirs({ dir, record: { worktree, follows } }: StoredRun): string[] {
  const earlier = worktree && follows && siblingDir(dir, follows);
  return earlier && readRecord(earlier)?.applied === false ? [earlier] : [];
}

/** Completes the record of a run that worked in place. False if its changes cannot be told. */
async function recoverInPlace(run: StoredRun, context: Context): Promise<boolean> {
  const { dir, record } = run;
  const root = record.repo ?? record.cwd;
  const tree = record.worktree ?? root;
  if (record.status === "lost" && !stat(runFile(dir, "killed"))) {
    removePlaceholders([tree, join(tree, relative(root, record.cwd))], dir);
  }
  const later = [runFile(dir, "round"), runFile(dir, "checks")];
  for (const folder of [dir, ...later].filter(hasBackup)) {
    if (!await finishComparing(folder, run, context)) return false;
  }
  const { changes, lineCounts, ignored } = await foldRuns(
    [...continuedDirs(run), dir, ...later],
    dir,
    tree,
    context.env,
  );
  // One that was still being made is of no use: no worker had started on it.
  backupsIn(dir).forEach(remove);
  later.filter((folder) => !stat(join(folder, EARLIER_DIR))).forEach(remove);
  Object.assign(record, { changes, lineCounts, ignored });
  return true;
}

/** Completes the record of a run that had a view. */
async function recoverView(run: StoredRun, context: Context): Promise<boolean> {
  const { dir, record } = run;
  const folder = runFile(dir, "view");
  await saveOpenView(run, context);
  const { changes, lineCounts, ignored } = await foldRuns(
    [...continuedDirs(run), dir, folder],
    dir,
    record.repo ?? record.cwd,
    context.env,
  );
  for (const name of ["view", "checks", "caches"] as const) removeTree(runFile(dir, name));
  Object.assign(record, { changes, lineCounts, ignored });
  return true;
}

function needsRecovery({ dir, record }: StoredRun): boolean {
  const { status, repo, tasks, finishedAt } = record;
  const isWatched = repo || record.view === "private" || stat(runFile(dir, "standIn"));
  if (status === "running" || !isWatched || tasks) return false;
  // A run of format 1 has no file for its task, and took no backup.
  if (status === "lost" && !finishedAt) return stat(runFile(dir, "task")) !== undefined;
  return backupsIn(dir).length > 0 || hasOpenView(dir);
}

/** The files in the snapshot in `saved` to which a run added a secret. */
export async function secretFilesOf(
  { dir, record }: StoredRun,
  saved: string,
  { env }: Context,
): Promise<RunRecord["secretFiles"]> {
  const repo = await findUsableRepo(record.repo ?? record.cwd, env);
  const task = readText(runFile(dir, "task")) ?? "";
  const files = new SecretSet({ env, cwd: record.cwd, repo, task, dir: saved }).filesGaining(
    readSnapshot(saved),
  );
  return files.length ? files : undefined;
}

/**
 * A run with its changes, if it was lost or failed before it could record them and they can be told now. Any other run
 * is returned as it is. The caller does not hold the repository's lock.
 */
export async function recoverLost(run: StoredRun, context: Context): Promise<StoredRun> {
  if (!needsRecovery(run)) return run;
  using _lock = await lockRepo(run.dir);
  // Another command may have had its turn since the run was looked up.
  const now = { ...run, record: readRecord(run.dir)! };
  const { dir, record } = now;
  if (!needsRecovery(now)) return now;
  const isPrivate = record.view === "private";
  if (!await (isPrivate ? recoverView : recoverInPlace)(now, context)) return run;
  record.secretFiles = await secretFilesOf(now, dir, context);
  record.overlaps = isPrivate ? [] : overlapsOf(dir);
  record.finishedAt ??= (!record.worktree && stat(runFile(dir, "killed"))?.mtime || new Date()).toISOString();
  warnOfLosses(record);
  saveLastRecord(dir, record);
  return now;
}
