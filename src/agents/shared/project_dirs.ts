import { homeDir, readText, stat } from "../../system/files.ts";
import { dirname, join, resolve } from "../../system/path.ts";

/** The directories in which a CLI looks for a project's own config, nearest first. The home is the user's. */
export function projectDirs(cwd: string): string[] {
  const above = dirname(cwd) === cwd ? [] : projectDirs(dirname(cwd));
  return cwd === homeDir() ? above : [cwd, ...above];
}

/** Those up to the top of the work tree; outside a repository, `cwd` alone. */
export function treeDirs(cwd: string): string[] {
  const dirs = projectDirs(cwd);
  return dirs.slice(0, Math.max(0, dirs.findIndex((dir) => stat(join(dir, ".git")))) + 1);
}

/** In a linked worktree, the checkout that it belongs to, whose trust the CLIs extend to it. */
export function mainCheckout(cwd: string): string | undefined {
  const top = treeDirs(cwd).at(-1) ?? cwd;
  const checkout = /^gitdir: (.+)\/\.git\/worktrees\/[^/]+$/.exec(readText(join(top, ".git")) ?? "")?.[1];
  return checkout && resolve(top, checkout);
}
