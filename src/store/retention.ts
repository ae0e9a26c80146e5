// What the store lets go of, by age or on request.
import { DAY_MS } from "../system/calendar.ts";
import type { Context } from "../system/context.ts";
import { bestEffort } from "../system/errors.ts";
import { listNames, lstat, remove, stat, writePrivate } from "../system/files.ts";
import { join } from "../system/path.ts";
import { PATCH_FILE, SNAPSHOT_DIR } from "../workspace/snapshot/names.ts";
import { copyHomes } from "../workspace/worktree/places.ts";
import { removeTree } from "../workspace/worktree/remove_tree.ts";
import { removeOldSpares } from "../workspace/worktree/spares.ts";
import { runFile } from "./files.ts";
import { readRuns } from "./read.ts";
import { holdsDestroyedWork, unappliedTest } from "./unapplied.ts";

const MAX_AGE_MS = 30 * DAY_MS;
const MAX_BYTES = 2 * 1024 ** 3;
/** A run that leaves this much brings the next sweep forward. */
const LARGE_RUN_BYTES = 64 * 1024 ** 2;

/** The bytes in a file or a tree, as far as it can be read. */
export function sizeOf(path: string): number {
  return bestEffort(() => {
    const info = lstat(path);
    if (!info?.isDirectory) return info?.size;
    return listNames(path).reduce((total, name) => total + sizeOf(join(path, name)), 0);
  }) ?? 0;
}

/** Removes all of a run's files but its record and, with `keepWork`, its changes. Returns the bytes freed for each. */
export function removeRunFiles(dir: string, keepWork: boolean): number[] {
  const work = [
    join(dir, SNAPSHOT_DIR),
    join(dir, PATCH_FILE),
    ...(["restoring", "delivered", "commits", "layer"] as const).map((name) => runFile(dir, name)),
  ];
  const spared = [runFile(dir, "record"), runFile(dir, "lock"), ...keepWork ? work : []];
  return listNames(dir).map((name) => join(dir, name)).filter((path) => !spared.includes(path)).map(
    (path) => {
      const size = sizeOf(path);
      bestEffort(() => removeTree(path));
      return size - sizeOf(path);
    },
  );
}

/** Drops the streams and snapshots of finished runs that are too old or too many, but no work's only copy. */
function sweep(context: Context): void {
  let kept = 0;
  const isUnapplied = unappliedTest();
  for (const run of readRuns(context)) {
    const { dir, record } = run;
    if (record.status === "running") continue;
    const paths = [
      runFile(dir, "stdout"),
      runFile(dir, "stderr"),
      runFile(dir, "logs"),
      ...isUnapplied(run) || holdsDestroyedWork(run) ? [] : [join(dir, SNAPSHOT_DIR), runFile(dir, "layer")],
    ];
    const tooOld = Date.now() - Date.parse(record.finishedAt ?? record.startedAt) > MAX_AGE_MS;
    if (!tooOld && kept <= MAX_BYTES) kept += paths.reduce((total, path) => total + sizeOf(path), 0);
    if (tooOld || kept > MAX_BYTES) paths.forEach(remove);
  }
}

/** Sweeps once a day, or after a large run, so that a run's time does not grow with the store. */
export function applyRetention(store: string, bytesAdded: number, context: Context): void {
  const stamp = join(store, "swept");
  const age = Date.now() - (stat(stamp)?.mtime?.getTime() ?? 0);
  if (age < DAY_MS && bytesAdded < LARGE_RUN_BYTES) return;
  bestEffort(() => writePrivate(stamp, new Date().toISOString()));
  sweep(context);
  copyHomes(store, context.env).forEach(removeOldSpares);
}
