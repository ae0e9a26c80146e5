import { lstat } from "../../system/files.ts";
import { isAbsolute, isInside, join, relative } from "../../system/path.ts";
import { tryLstat } from "../../system/readable.ts";
import { copyOddName, kindAt, makeDir, pathIn } from "../disk.ts";
import { type GitPath, isUtf8, parents, plain } from "../git/path.ts";
import type { Contents } from "./notes.ts";

/** One copy in the making. */
export interface Copy {
  checkout: string;
  /** The checkout, or the batch's base. */
  source: string;
  worktree: string;
  /** The store, which is never copied. */
  store: string;
  /** What it holds so far. */
  contents: Contents;
  unreadable: GitPath[];
  linksBack: GitPath[];
}

/** Differs once a directory has been swapped for another, or has other permissions. */
export function identity(root: string, directory: GitPath): string {
  const info = tryLstat(pathIn(root, directory.slice(0, -1)));
  return info ? `${info.dev} ${info.ino} ${info.mode}` : "";
}

function copyLink(copy: Copy, path: GitPath, isIgnored: boolean): void {
  const { source, worktree, checkout, contents } = copy;
  let target = Deno.readLinkSync(pathIn(source, path));
  const leadsInto = (root: string): boolean => isAbsolute(target) && isInside(root, target);
  const isExact = !leadsInto(source) && !leadsInto(checkout);
  // Left as it is, a linked package would have the checks test the checkout's code.
  if (isIgnored && leadsInto(source)) target = join(worktree, relative(source, target));
  else if (!isExact) copy.linksBack.push(path);
  Deno.symlinkSync(target, pathIn(worktree, path));
  (isExact ? contents.files : contents.others).push(path);
}

/**
 * Copies files and links, and makes directories. A copy shares blocks with its source where the file system can, but
 * never an inode.
 */
export function copyFiles(copy: Copy, paths: Iterable<GitPath>, isIgnored: (path: GitPath) => boolean): void {
  const { source: from, worktree: to, contents } = copy;
  const entered = new Map(contents.directories.map(([path]) => [path, true]));
  // Git's index can name a file beyond what has since become a link.
  const enter = (parent: GitPath): boolean => {
    if (!entered.has(parent)) {
      const name = parent.slice(0, -1);
      const isWanted = kindAt(from, name) === "directory" && join(from, plain(name)) !== copy.store;
      if (isWanted) {
        makeDir(to, name, (tryLstat(pathIn(from, name))?.mode ?? 0o777) | 0o700);
        contents.directories.push([parent, identity(from, parent), identity(to, parent)]);
      }
      entered.set(parent, isWanted);
    }
    return entered.get(parent)!;
  };
  const copyOdd = (path: GitPath): undefined => {
    copyOddName(from, path, to);
    contents.others.push(path);
  };
  for (const listed of paths) {
    const path = listed.replace(/\/$/, "");
    if (!parents(path).every(enter)) continue;
    try {
      const info = isUtf8(path) ? lstat(pathIn(from, path)) : copyOdd(path);
      if (info?.isFile) {
        Deno.copyFileSync(pathIn(from, path), pathIn(to, path));
        contents.files.push(path);
      } else if (info?.isSymlink) copyLink(copy, path, isIgnored(path));
      else if (info?.isDirectory) enter(`${path}/`);
    } catch (error) {
      // A link's target need not be UTF-8 either.
      if (error instanceof Deno.errors.InvalidData) copyOdd(path);
      else if (error instanceof Deno.errors.PermissionDenied) copy.unreadable.push(path);
      else if (!(error instanceof Deno.errors.NotFound)) throw error;
    }
  }
}
