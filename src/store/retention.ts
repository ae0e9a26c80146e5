import { DAY_MS } from "../system/calendar.ts";
import { attempt } from "../system/errors.ts";
import { listNames, remove, stat, writePrivate } from "../system/files.ts";
import { join } from "../system/path.ts";
import { readRuns } from "./read.ts";
import { unappliedTest } from "./unapplied.ts";

const MAX_AGE_MS = 30 * DAY_MS;
const MAX_BYTES = 2 * 1024 ** 3;
/** A run that leaves this much brings the next sweep forward. */
const LARGE_RUN_BYTES = 64 * 1024 ** 2;

/** What a run can do without. Its record, report and patch stay. */
const BULK = ["events.jsonl", "stderr.txt", "snapshot"];

/** The bytes in a file or a tree. */
export function sizeOf(path: string): number {
  const info = attempt(() => Deno.lstatSync(path));
  if (!info?.isDirectory) return info?.size ?? 0;
  return listNames(path).reduce((total, name) => total + sizeOf(join(path, name)), 0);
}

/** Drops the streams and snapshots of finished runs that are too old or too many, but no unapplied work. */
function sweep(): void {
  let kept = 0;
  const isUnapplied = unappliedTest();
  for (const run of readRuns()) {
    const { dir, record } = run;
    if (record.status === "running") continue;
    const spared = isUnapplied(run) ? "snapshot" : undefined;
    const paths = BULK.filter((name) => name !== spared).map((name) => join(dir, name));
    const tooOld = Date.now() - Date.parse(record.finishedAt ?? record.startedAt) > MAX_AGE_MS;
    if (!tooOld && kept <= MAX_BYTES) kept += paths.reduce((total, path) => total + sizeOf(path), 0);
    if (tooOld || kept > MAX_BYTES) paths.forEach(remove);
  }
}

/** Sweeps once a day, or after a large run, so that a run's time does not grow with the store. */
export function applyRetention(store: string, bytesAdded: number): void {
  const stamp = join(store, "swept");
  const age = Date.now() - (stat(stamp)?.mtime?.getTime() ?? 0);
  if (age < DAY_MS && bytesAdded < LARGE_RUN_BYTES) return;
  attempt(() => writePrivate(stamp, new Date().toISOString()));
  sweep();
}
