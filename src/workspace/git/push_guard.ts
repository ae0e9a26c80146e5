import type { Env } from "../../system/context.ts";
import { lstat, readText, replaceFile } from "../../system/files.ts";
import { join, sep } from "../../system/path.ts";
import type { Repo } from "../types.ts";
import { settingsEnv } from "./context.ts";

// Only a push reads this key, and it stops on the bad value before it contacts any remote.
const GUARD = "[push]\n\tgpgSign = a delegated worker may not push\n";

/**
 * The variables that make every `git push` from this repository, its worktrees and its submodules fail.
 * Git's error names the file written into `dir`, so that name is the explanation.
 */
export function pushGuardEnv(repo: Pick<Repo, "commonDir">, dir: string, env: Env): Record<string, string> {
  const file = join(dir, "workers-may-not-push.gitconfig");
  // A worker may have put a link there.
  if (!lstat(file)?.isFile || readText(file) !== GUARD) replaceFile(file, GUARD);
  // The condition is a glob, inside a key that cannot hold a newline.
  const pattern = repo.commonDir.replaceAll(sep, "/").replace(/[\\*?[\]]/g, "\\$&").replaceAll("\n", "?");
  return settingsEnv(env, [pattern, `${pattern}/`].map((glob) => [`includeIf.gitdir:${glob}.path`, file]));
}
