import { stat } from "../system/files.ts";
import { join } from "../system/path.ts";
import { BACKUP_DIR, EARLIER_DIR, SNAPSHOT_DIR, VIEW_FILE } from "../workspace/snapshot/names.ts";
import { runFile } from "./files.ts";
import type { StoredRun } from "./read.ts";

/** Whether an apply or an undo of the run was cut short, so that the checkout may hold a part of it. */
export function isHalfRestored(dir: string): boolean {
  return stat(runFile(dir, "restoring")) !== undefined;
}

/** Those that exist of a folder of the run's baselines: of its first round, of a later one, and of its checks. */
function inBaselines(dir: string, name: string): string[] {
  return [dir, runFile(dir, "round"), runFile(dir, "checks")].map((folder) => join(folder, name)).filter(
    stat,
  );
}

/** The backups that a run has left, as it could not save its changes. */
export function backupsIn(dir: string): string[] {
  return inBaselines(dir, BACKUP_DIR);
}

/** Whether a run has left a view that was never delivered. */
export function hasOpenView(dir: string): boolean {
  return [VIEW_FILE, SNAPSHOT_DIR].some((name) => stat(join(runFile(dir, "view"), name)));
}

/** Whether a run's files have the only copy of uncommitted work that is gone from the checkout, or may be. */
export function holdsDestroyedWork({ dir, record: { applied, discarded, tasks } }: StoredRun): boolean {
  if (applied && discarded && stat(join(dir, SNAPSHOT_DIR))) return true;
  // A batch's backup is of its own worktree.
  return !tasks && backupsIn(dir).length > 0 || hasOpenView(dir) || inBaselines(dir, EARLIER_DIR).length > 0;
}

/**
 * Makes a test for whether a run's snapshot holds work that is neither in the checkout nor carried by a follow-up in
 * the same worktree. Give it runs newest first.
 */
export function unappliedTest(): (run: StoredRun) => boolean {
  const carried = new Set<string | null>();
  return ({ dir, record: { applied, changes, worktree, access, status, ignored, branch, isOutdone } }) => {
    const isHeld = status === "partial" &&
      ignored.some(({ delivered, kind }) => !delivered && kind !== "deleted");
    // What a reading run wrote is only what it tried.
    const isOut = (!applied && !branch && !isOutdone || isHeld) && access !== "read" &&
      !carried.has(worktree);
    if (worktree && changes) carried.add(worktree);
    else carried.delete(worktree);
    return (isOut || isHalfRestored(dir)) && stat(join(dir, SNAPSHOT_DIR)) !== undefined;
  };
}
