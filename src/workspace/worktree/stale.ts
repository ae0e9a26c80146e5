// Takes out of a spare all that is no longer its source. Change times tell: every write, rename, link and chmod sets
// one, and no program can put it back. Git would compare whole seconds, and overlooks modes and ignored files.
import type { Env } from "../../system/context.ts";
import { FileError } from "../../system/errors.ts";
import { listNames, writePrivate } from "../../system/files.ts";
import { findProgram } from "../../system/programs.ts";
import { tryListNames } from "../../system/readable.ts";
import { pathIn } from "../disk.ts";
import { covers, type GitPath, isUtf8, plain, splitPaths } from "../git/path.ts";
import { type Copy, identity } from "./files.ts";
import { type Contents, notePath, type Origin } from "./notes.ts";
import { removeTree } from "./remove_tree.ts";

/** Each costs `find` a comparison in every directory. */
const MAX_PRUNED = 64;
const MAX_TICK_MS = 20;

/** The paths that have changed on each side since a copy was made. The root is the empty path. */
export interface Touched {
  inSource: Set<GitPath>;
  inCopy: Set<GitPath>;
}

/** The file system's own clock, which moves in ticks. */
function timeOfWrite(file: string): number {
  writePrivate(file, "\n");
  return Deno.statSync(file).mtime!.getTime();
}

function setTime(file: string, ms: number): void {
  Deno.utimeSync(file, new Date(ms), new Date(ms));
}

/** Makes a file whose time is `marginMs` ago. */
export function stampBack(file: string, marginMs: number): void {
  setTime(file, timeOfWrite(file) - marginMs);
}

/** Makes a file that is older than every later write and, unless the clock's ticks are long, newer than all before. */
export function stampNow(file: string): void {
  const [first, giveUp] = [timeOfWrite(file), Date.now() + MAX_TICK_MS];
  let now = first;
  while (now < first + 2 && Date.now() < giveUp) now = timeOfWrite(file);
  setTime(file, now - 1);
}

/** `find` takes a third of the time that our own calls would, and beside ours. */
async function changedSince(root: string, since: string, pruned: string[], env: Env): Promise<Set<GitPath>> {
  const prune = pruned.length ? ["-type", "d", "(", ...pruned, ")", "-prune", "-o"] : [];
  const { success, stdout } = await new Deno.Command(findProgram("find", env) ?? "/usr/bin/find", {
    args: [".", ...prune, "-cnewer", since, "-print0"],
    cwd: root,
    env: { LC_ALL: "C" },
    clearEnv: true,
    stderr: "null",
  }).output();
  if (!success) throw new FileError(`cannot read all of ${root}`);
  return new Set(splitPaths(stdout).map((path) => path.slice(2)));
}

/** Looks through a spare and its source. */
export async function findTouched(copy: string, origin: Origin, held: Contents, env: Env): Promise<Touched> {
  const copied = new Set(held.directories.map(([path]) => path));
  const pruned = origin.ignored.filter((path) => path.endsWith("/") && !copied.has(path))
    .sort((a, b) => a.length - b.length).slice(0, MAX_PRUNED)
    .flatMap((path) => ["-o", "-path", `./${plain(path.slice(0, -1)).replace(/[\\*?[]/g, "\\$&")}`]);
  const [inSource, inCopy] = await Promise.all([
    changedSince(origin.source, notePath(copy, "read"), ["-name", ".git", ...pruned], env),
    changedSince(copy, notePath(copy, "written"), [], env),
  ]);
  return { inSource, inCopy };
}

/** The directory that holds a path, with its trailing slash. */
function parentOf(path: GitPath): GitPath {
  return path.slice(0, path.lastIndexOf("/", path.length - 2) + 1);
}

/** Removes all but the `wanted` files that neither side has touched, and returns what is left. */
export function removeStale(
  { source, worktree }: Copy,
  held: Contents,
  { inSource, inCopy }: Touched,
  wanted: Set<GitPath>,
): Contents {
  if (![...inCopy, ...held.others].every(isUtf8)) throw new FileError("a name is not UTF-8");
  // What was deleted has no time of its own, but its directory has.
  const survivors = new Map<GitPath, Set<string>>();
  const replaced = new Set<GitPath>();
  const isGone = (path: GitPath, parent: GitPath): boolean =>
    survivors.get(parent)?.has(plain(path.slice(parent.length))) === false;
  const list = (directory: GitPath): void => {
    const there = new Set(tryListNames(pathIn(source, directory)));
    survivors.set(directory, there.intersection(new Set(listNames(pathIn(worktree, directory)))));
  };
  list("");
  for (const [path, sourceIdentity, copyIdentity] of held.directories) {
    const name = path.slice(0, -1);
    if (covers(replaced, path) || isGone(name, parentOf(path))) replaced.add(path);
    else if (!inSource.has(name) && !inCopy.has(name)) continue;
    else if (identity(source, path) === sourceIdentity && identity(worktree, path) === copyIdentity) {
      list(path);
    } else replaced.add(path);
  }
  const [files, stale] = [[] as GitPath[], [...held.others, ...inCopy]];
  const needed = new Set<GitPath>([""]);
  for (const path of held.files) {
    let parent = parentOf(path);
    const isCurrent = wanted.has(path) && !inSource.has(path) && !inCopy.has(path) && !replaced.has(parent) &&
      !isGone(path, parent);
    (isCurrent ? files : stale).push(path);
    for (; isCurrent && !needed.has(parent); parent = parentOf(parent)) needed.add(parent);
  }
  for (const path of stale.concat(held.directories.map(([path]) => path.slice(0, -1)))) {
    // Only a needed directory is known to be no link, which could lead anywhere.
    if (path && needed.has(parentOf(path)) && !needed.has(`${path}/`)) removeTree(pathIn(worktree, path));
  }
  return { files, others: [], directories: held.directories.filter(([path]) => needed.has(path)) };
}
