// A copy that is no longer needed waits as its source's spare. Each step is a rename, so no two runs get the same one.
import { DAY_MS } from "../../system/calendar.ts";
import { bestEffort, succeeds } from "../../system/errors.ts";
import { listNames, lstat, makePrivateDir, randomName } from "../../system/files.ts";
import { keyFor } from "../../system/key.ts";
import { dirname, isWindows, join } from "../../system/path.ts";
import { homeOf, notesDir, sparesDir } from "./places.ts";
import { removeTree } from "./remove_tree.ts";

const MAX_IDLE_MS = 7 * DAY_MS;

/** A spare is the copy's notes, with the copy in this folder. */
const TREE = "tree";

function spareOf(source: string, home: string): string {
  return join(sparesDir(home), keyFor(source));
}

/** Makes a copy the spare of `source`, unless there is one. Either way the caller removes what is left. */
export function keepAsSpare(copy: string, source: string): void {
  // Windows has no change times to bring it up to date by.
  if (isWindows || !lstat(copy)?.isDirectory) return;
  const spare = spareOf(source, homeOf(copy)!);
  bestEffort(() => {
    const tree = join(notesDir(copy), TREE);
    makePrivateDir(tree);
    // The root itself goes, so that a shell that is still in it does not find itself in the next run's copy.
    for (const name of listNames(copy)) Deno.renameSync(join(copy, name), join(tree, name));
    makePrivateDir(dirname(spare));
    Deno.renameSync(notesDir(copy), spare);
  });
}

/** Moves the spare of `source` to the path `copy`, and says whether there was one. */
export function takeSpare(copy: string, source: string): boolean {
  return succeeds(() => {
    Deno.renameSync(spareOf(source, homeOf(copy)!), notesDir(copy));
    Deno.renameSync(join(notesDir(copy), TREE), copy);
  });
}

/** The spares in a home, or those of one source, with any whose removal was cut short. */
export function listSpares(home: string, source?: string): string[] {
  return listNames(sparesDir(home)).filter((name) => !source || name.startsWith(keyFor(source)))
    .map((name) => join(sparesDir(home), name));
}

/** Removes a spare, unless a run takes it first. */
export function removeSpare(spare: string): void {
  const doomed = `${spare}.${randomName(4)}`;
  if (succeeds(() => Deno.renameSync(spare, doomed))) removeTree(doomed);
}

/** Removes the spares in a home that no run has used for a week. */
export function removeOldSpares(home: string): void {
  listSpares(home).filter((spare) => Date.now() - (lstat(spare)?.mtime?.getTime() ?? 0) > MAX_IDLE_MS)
    .forEach(removeSpare);
}
