import { stat } from "../system/files.ts";
import { join } from "../system/path.ts";
import { SNAPSHOT_DIR } from "../workspace/snapshot/names.ts";
import { runFile } from "./files.ts";
import type { StoredRun } from "./read.ts";

/** Whether an apply or an undo of the run was cut short, so that the checkout may hold a part of it. */
export function isHalfRestored(dir: string): boolean {
  return stat(runFile(dir, "restoring")) !== undefined;
}

/**
 * Makes a test for whether a run's snapshot holds work that is neither in the checkout nor carried by a follow-up in
 * the same worktree. Give it runs newest first.
 */
export function unappliedTest(): (run: StoredRun) => boolean {
  const carried = new Set<string | null>();
  return ({ dir, record: { applied, changes, worktree } }) => {
    const isOut = !applied && !carried.has(worktree);
    if (worktree && changes) carried.add(worktree);
    else carried.delete(worktree);
    return (isOut || isHalfRestored(dir)) && stat(join(dir, SNAPSHOT_DIR)) !== undefined;
  };
}
