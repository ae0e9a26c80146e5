import { lstat } from "../../system/files.ts";
import { isAbsolute, isInside, join, relative } from "../../system/path.ts";
import { copyOddName, kindAt, makeDir, pathIn } from "../disk.ts";
import { type GitPath, isUtf8, parents, plain } from "../git/path.ts";
import { tryLstat } from "../readable.ts";

/** One copy of a checkout, its nested repositories included. */
export interface Copy {
  checkout: string;
  worktree: string;
  /** The store, which is never copied. */
  store: string;
  /** These collect absolute paths in the checkout. */
  unreadable: string[];
  linksBack: string[];
}

function copyLink(copy: Copy, source: string, destination: string, isIgnored: boolean): void {
  let target = Deno.readLinkSync(source);
  if (isAbsolute(target) && isInside(copy.checkout, target)) {
    // Left as it is, a linked package would have the checks test the checkout's code.
    if (isIgnored) target = join(copy.worktree, relative(copy.checkout, target));
    else copy.linksBack.push(source);
  }
  Deno.symlinkSync(target, destination);
}

/**
 * Copies the files and links among `paths` from one root to another, and returns the directories among them.
 * A copy shares blocks with its source where the file system can, but never an inode.
 */
export function copyFiles(
  copy: Copy,
  from: string,
  to: string,
  paths: Iterable<GitPath>,
  isIgnored: (path: GitPath) => boolean,
): GitPath[] {
  const entered = new Map<GitPath, boolean>();
  // Git's index can name a file beyond what has since become a link.
  const enter = (parent: GitPath): boolean => {
    if (!entered.has(parent)) {
      const name = parent.slice(0, -1);
      const isWanted = kindAt(from, name) === "directory" && join(from, plain(name)) !== copy.store;
      if (isWanted) makeDir(to, name, (tryLstat(pathIn(from, name))?.mode ?? 0o777) | 0o700);
      entered.set(parent, isWanted);
    }
    return entered.get(parent)!;
  };
  const directories = new Set<GitPath>();
  for (const listed of paths) {
    const path = listed.replace(/\/$/, "");
    if (!parents(path).every(enter)) continue;
    const source = pathIn(from, path);
    try {
      const info = isUtf8(path) ? lstat(source) : void copyOddName(from, path, to);
      if (info?.isFile) Deno.copyFileSync(source, pathIn(to, path));
      else if (info?.isSymlink) copyLink(copy, source, pathIn(to, path), isIgnored(listed));
      else if (info?.isDirectory && enter(`${path}/`)) directories.add(path);
    } catch (error) {
      // A link's target need not be UTF-8 either.
      if (error instanceof Deno.errors.InvalidData) copyOddName(from, path, to);
      else if (error instanceof Deno.errors.PermissionDenied) copy.unreadable.push(source);
      else if (!(error instanceof Deno.errors.NotFound)) throw error;
    }
  }
  return [...directories];
}
