import { type Context, homeDir } from "../../system/context.ts";
import { dirname, join, resolve } from "../../system/path.ts";
import { tryReadText, tryStat } from "../../system/readable.ts";

/** The directories in which a CLI looks for a project's own config, nearest first. The home is the user's. */
export function projectDirs({ cwd, env }: Context): string[] {
  const above = dirname(cwd) === cwd ? [] : projectDirs({ cwd: dirname(cwd), env });
  return cwd === homeDir(env) ? above : [cwd, ...above];
}

/** Whether a work tree begins at a directory. Codex's sandbox makes an empty `.git` in /tmp, where none does. */
export function isRepoTop(dir: string): boolean {
  const git = tryStat(join(dir, ".git"));
  return Boolean(git && (!git.isDirectory || tryStat(join(dir, ".git/HEAD"))));
}

/** Those up to the top of the work tree; outside a repository, `cwd` alone. */
export function treeDirs(context: Context): string[] {
  const dirs = projectDirs(context);
  return dirs.slice(0, Math.max(0, dirs.findIndex((dir) => isRepoTop(dir))) + 1);
}

/** In a linked worktree, the checkout that it belongs to, whose trust the CLIs extend to it. Else `cwd`. */
export function mainCheckout(context: Context): string {
  const top = treeDirs(context).at(-1) ?? context.cwd;
  const checkout = /^gitdir: (.+)\/\.git\/worktrees\/[^/]+$/.exec(tryReadText(join(top, ".git")) ?? "")?.[1];
  return checkout ? resolve(top, checkout) : context.cwd;
}
