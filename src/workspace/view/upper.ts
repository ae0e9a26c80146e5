// Reads from an overlay's upper directory which paths were touched.
import { ifReadable } from "../../system/readable.ts";
import { type Edit, EMPTY_DIRECTORY } from "../edit.ts";
import { type GitPath, toGitPath } from "../git/path.ts";
import { isOpaque, namesIn, nodeAt, permit } from "./syscalls.ts";
import type { Overlay } from "./types.ts";

/** What an upper directory says. */
export interface Touched {
  /** Each was written, or is hidden. It may still be as it was. */
  files: GitPath[];
  /** The directories that became empty, or ceased to be. */
  directories: Edit[];
  /** Each `.git` that was written or removed. */
  gitDirs: GitPath[];
}

/** Walks an upper directory beside its base. A deletion is a device there, and a replaced directory is opaque. */
export function readUpper({ prefix, upper, base }: Overlay, isWritten: (path: GitPath) => boolean): Touched {
  const touched: Touched = { files: [], directories: [], gitDirs: [] };
  const inUpper = (path: GitPath): string => `${toGitPath(upper)}/${path.slice(prefix.length)}`;
  const inBase = (path: GitPath): string => `${toGitPath(base)}/${path}`;
  const isGit = (name: string): boolean => name.toLowerCase() === ".git";
  const listBase = (directory: GitPath): string[] => ifReadable(() => namesIn(inBase(directory))) ?? [];

  function hide(directory: GitPath, name: string): void {
    const path = directory + name;
    if (isGit(name)) return void touched.gitDirs.push(path);
    if (!nodeAt(inBase(path))?.isDirectory) return void touched.files.push(path);
    const names = listBase(`${path}/`);
    if (!names.length) touched.directories.push({ path: `${path}/`, before: EMPTY_DIRECTORY });
    for (const name of names) hide(`${path}/`, name);
  }

  function walk(directory: GitPath, hasBase: boolean, isCovering: boolean): void {
    const own = new Set(namesIn(inUpper(directory)));
    const below = new Set(hasBase ? listBase(directory) : []);
    const covers = isCovering || isOpaque(inUpper(directory));
    const others = below.difference(own);
    let isEmpty = covers || !others.size;
    if (covers) others.forEach((name) => hide(directory, name));
    for (const name of own) {
      const path = directory + name;
      const node = nodeAt(inUpper(path))!;
      const wasDirectory = below.has(name) && Boolean(nodeAt(inBase(path))?.isDirectory);
      if (isGit(name)) touched.gitDirs.push(path);
      else if (node.isDirectory) {
        if (below.has(name) && !wasDirectory) touched.files.push(path);
        permit(inUpper(path), node, 0o700);
        walk(`${path}/`, wasDirectory, covers);
      } else {
        if (wasDirectory) hide(directory, name);
        touched.files.push(path);
      }
      isEmpty &&= !node.isDirectory && !isWritten(path);
    }
    if (directory === prefix || isEmpty === (hasBase && !below.size)) return;
    touched.directories.push({ path: directory, [isEmpty ? "after" : "before"]: EMPTY_DIRECTORY });
  }

  const top = nodeAt(inUpper(prefix));
  if (top) {
    permit(inUpper(prefix), top, 0o700);
    walk(prefix, true, false);
  }
  return touched;
}

/** Whether a directory of an upper layer shows nothing, over the directory `below`. */
export function isEmptied(directory: string, below: string): boolean {
  const own = namesIn(directory);
  const hidesAll = isOpaque(directory) || new Set(ifReadable(() => namesIn(below))).isSubsetOf(new Set(own));
  return hidesAll && own.every((name) => nodeAt(`${directory}/${name}`)?.isWhiteout);
}
