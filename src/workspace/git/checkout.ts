import { codexHome } from "../../system/codex_home.ts";
import { isInCodexSandbox, isNetworkDisabled } from "../../system/codex_sandbox.ts";
import type { Context } from "../../system/context.ts";
import { isDelegateError, succeeds } from "../../system/errors.ts";
import { isInside, isWindows, join } from "../../system/path.ts";
import { findProgram } from "../../system/programs.ts";
import { ifReadable, tryStat } from "../../system/readable.ts";
import { decode } from "../../system/text.ts";
import type { Repo } from "../types.ts";
import { repoContext } from "./context.ts";
import { findRepo } from "./repo.ts";
import { git } from "./run.ts";

/** The state of the work tree that holds a directory. */
export interface Checkout {
  root: string;
  linkedWorktree: boolean;
  /** Whether the Codex app made this worktree, and so owns its branch and its removal. */
  codexWorktree: boolean;
  /** Null on a detached HEAD. */
  branch: string | null;
  /** A git command that has stopped half-way, such as `rebase`. */
  operation: string | null;
  gitWritable: boolean;
}

/** Where we are running. Without a checkout, `reason` says why git saw none. */
export interface Environment {
  checkout?: Checkout;
  reason?: string;
  codexSandbox: boolean;
  networkDisabled: boolean;
}

/** What each unfinished command leaves in the git directory. */
const OPERATION_MARKS: Record<string, string> = {
  "rebase-apply/applying": "am",
  "rebase-apply": "rebase",
  "rebase-merge": "rebase",
  MERGE_HEAD: "merge",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
  BISECT_LOG: "bisect",
};

/** Whether a commit could be recorded, found out without writing a byte. */
function isGitWritable({ gitDir, commonDir }: Repo): boolean {
  // Some sandboxes show themselves only when a file is opened.
  const opens = (dir: string): boolean =>
    succeeds(() => Deno.openSync(join(dir, "HEAD"), { write: true }).close());
  if (![gitDir, commonDir].every(opens)) return false;
  const dirs = [gitDir, join(commonDir, "objects"), join(commonDir, "refs")];
  const args = ["-c", 'for dir; do [ -w "$dir" ] || exit; done', "sh", ...dirs];
  return isWindows || new Deno.Command("/bin/sh", { args, clearEnv: true }).outputSync().success;
}

/** The app's folder for worktrees can be moved, but it notes which of its threads owns each one. */
function isCodexWorktree({ root, gitDir }: Repo, context: Context): boolean {
  const usual = ifReadable(() => Deno.realPathSync(join(codexHome(context), "worktrees")));
  return Boolean(usual && isInside(usual, root) || tryStat(join(gitDir, "codex-thread.json")));
}

async function inspect(repo: Repo, context: Context): Promise<Checkout> {
  const gitDir = Deno.realPathSync(repo.gitDir);
  const linkedWorktree = gitDir !== repo.commonDir;
  return {
    root: repo.root,
    linkedWorktree,
    codexWorktree: linkedWorktree && isCodexWorktree(repo, context),
    branch: decode(await git(repoContext(repo), ["branch", "--show-current"])).trimEnd() || null,
    operation: Object.entries(OPERATION_MARKS).find(([mark]) => tryStat(join(gitDir, mark)))?.[1] ?? null,
    gitWritable: isGitWritable(repo),
  };
}

/** Looks at a directory's surroundings, and changes nothing. */
export async function inspectCheckout(context: Context): Promise<Environment> {
  const { cwd, env } = context;
  const repo = await findRepo(cwd, env).catch((error) => {
    if (isDelegateError(error)) return error.message;
    throw error;
  }) ?? (findProgram("git", env) ? "not in a git repository" : "git is not on PATH");
  return {
    ...(typeof repo === "string" ? { reason: repo } : { checkout: await inspect(repo, context) }),
    codexSandbox: isInCodexSandbox(env),
    networkDisabled: isNetworkDisabled(env),
  };
}
