// Files that the caller's own tools will later run or obey.
import { isInside, isWindows, join, relative, sep } from "../../system/path.ts";
import { tryListNames, tryLstat } from "../../system/readable.ts";
import { signature } from "../file_state.ts";
import { type GitPath, plain } from "../git/path.ts";
import { type Signatures, signFiles } from "../watched_files.ts";

const CALLER_FOLDER = /(^|\/)\.(claude|codex|agents|delegate|mcp\.json)(\/|$)/;
const NOT_SETTINGS = /[\\/](\.claude[\\/]worktrees|node_modules|__pycache__)$/;

/** Whether a path in the repository is, or lies in, an agent's settings folder. */
export function isCallerFile(path: GitPath): boolean {
  return CALLER_FOLDER.test(path) && !path.includes(".claude/worktrees/");
}

/** Signs the files that git does not name: those in `ignored` settings folders, and the executables in `watch`. */
export function signCallerFiles(
  root: string,
  ignored: Iterable<GitPath>,
  watch: string[],
  exempt: string[],
): Signatures {
  const isExempt = (path: string): boolean => exempt.some((own) => (path + sep).startsWith(own + sep));
  const skip = (path: string): boolean => NOT_SETTINGS.test(path) || isExempt(path);
  const folders = [...ignored].filter((path) => path.endsWith("/") && isCallerFile(path))
    .map((path) => join(root, plain(path.slice(0, -1))));
  const found = signFiles(folders.filter((path) => !skip(path)), skip);
  for (const folder of watch) {
    for (const name of tryListNames(folder)) {
      const path = folder + sep + name;
      const info = skip(path) ? undefined : tryLstat(path);
      if (info?.isSymlink || info?.isFile && (isWindows || info.mode! & 0o111)) {
        found.set(path, signature(info));
      }
    }
  }
  return found;
}

/** A path as a warning shows it: relative to the root, if it lies there. */
export function shown(root: string, path: string): string {
  return isInside(root, path) ? relative(root, path) : path;
}
