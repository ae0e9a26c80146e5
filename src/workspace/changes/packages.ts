// Edits to installed packages, of which a run in place keeps no copy.
import { join } from "../../system/path.ts";
import { tryListNames, tryLstat } from "../../system/readable.ts";
import { directoryKind } from "../directory_kinds.ts";

/** The dependency directories of a tree, and since when a worker could write them. */
export interface Installed {
  root: string;
  directories: string[];
  sinceMs: number;
}

/** Package managers and tools keep their own notes under such names. */
const NOT_A_PACKAGE = /^\.(?!pnpm$)|\.pyc$/;

/** The files that were written since then, in directories that were there before. A new package is no edit. */
export function editedPackages({ root, directories, sinceMs }: Installed): string[] {
  const edited: string[] = [];
  const pending = directories.map((path) => path.replace(/\/$/, ""));
  for (const directory of pending) {
    for (const name of tryListNames(join(root, directory)).filter((name) => !NOT_A_PACKAGE.test(name))) {
      const path = `${directory}/${name}`;
      const info = tryLstat(join(root, path));
      if (info?.isDirectory && directoryKind(path) !== "cache" && Number(info.birthtime) <= sinceMs) {
        pending.push(path);
      } else if (info?.isFile && Math.max(Number(info.mtime), Number(info.ctime)) > sinceMs) {
        edited.push(path);
      }
    }
  }
  return edited;
}
