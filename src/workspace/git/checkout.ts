import { codexHome } from "../../system/codex_home.ts";
import { isInCodexSandbox, isNetworkDisabled } from "../../system/codex_sandbox.ts";
import { attempt, messageOf } from "../../system/errors.ts";
import { findProgram, stat } from "../../system/files.ts";
import { isInside, isWindows, join } from "../../system/path.ts";
import { decode } from "../../system/text.ts";
import { git, placeOf } from "./run.ts";
import { findRepo } from "./repo.ts";
import type { Repo } from "../types.ts";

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
    attempt(() => (Deno.openSync(join(dir, "HEAD"), { write: true }).close(), true)) ?? false;
  if (![gitDir, commonDir].every(opens)) return false;
  const dirs = [gitDir, join(commonDir, "objects"), join(commonDir, "refs")];
  const args = ["-c", 'for dir; do [ -w "$dir" ] || exit; done', "sh", ...dirs];
  return isWindows || new Deno.Command("/bin/sh", { args }).outputSync().success;
}

/** The app's folder for worktrees can be moved, but it notes which of its threads owns each one. */
function isCodexWorktree({ root, gitDir }: Repo): boolean {
  const usual = attempt(() => Deno.realPathSync(join(codexHome(), "worktrees")));
  return Boolean(usual && isInside(usual, root) || stat(join(gitDir, "codex-thread.json")));
}

async function inspect(repo: Repo): Promise<Checkout> {
  const gitDir = Deno.realPathSync(repo.gitDir);
  const linkedWorktree = gitDir !== repo.commonDir;
  return {
    root: repo.root,
    linkedWorktree,
    codexWorktree: linkedWorktree && isCodexWorktree(repo),
    branch: decode(await git(placeOf(repo), ["branch", "--show-current"])).trimEnd() || null,
    operation: Object.entries(OPERATION_MARKS).find(([mark]) => stat(join(gitDir, mark)))?.[1] ?? null,
    gitWritable: isGitWritable(repo),
  };
}

/** Looks at a directory's surroundings, and changes nothing. */
export async function detectEnvironment(cwd: string): Promise<Environment> {
  const repo = await findRepo(cwd).catch(messageOf) ??
    (findProgram("git") ? "not in a git repository" : "git is not on PATH");
  return {
    ...(typeof repo === "string" ? { reason: repo } : { checkout: await inspect(repo) }),
    codexSandbox: isInCodexSandbox(),
    networkDisabled: isNetworkDisabled(),
  };
}
