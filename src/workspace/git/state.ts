import { join, relative } from "../../system/path.ts";
import { tryReadText, tryStat } from "../../system/readable.ts";
import { counted, decode, quote, warnOf } from "../../system/text.ts";
import { unlessGitFails } from "../errors.ts";
import { signature } from "../file_state.ts";
import type { Repo } from "../types.ts";
import { differing, type Signatures, signFiles } from "../watched_files.ts";
import type { GitContext } from "./context.ts";
import { plain } from "./path.ts";
import { git } from "./run.ts";
import type { Status } from "./status.ts";

/** The parts of a git directory that `git status` does not report. */
export interface GitState {
  hooks: Signatures;
  /** The repository's private ignore and attribute rules. */
  rules: Signatures;
  stash?: string;
}

/** Reads that state from the files. */
export function readGitState({ commonDir, hooksDir }: Repo): GitState {
  const rules = ["exclude", "attributes"].map((name) => join(commonDir, "info", name));
  const stashLog = join(commonDir, "logs/refs/stash");
  return {
    hooks: signFiles([hooksDir, join(commonDir, "hooks")], (path) => path.endsWith(".sample")),
    rules: new Map(rules.map((file) => [file, signature(tryStat(file))])),
    stash: tryReadText(stashLog),
  };
}

async function describeMove(context: GitContext, from?: string, to?: string): Promise<string> {
  const move = `HEAD moved from ${from?.slice(0, 12) ?? "no commit"} to ${to?.slice(0, 12) ?? "no commit"}`;
  const counts = to &&
    await unlessGitFails(
      git(context, ["rev-list", "--count", "--left-right", from ? `${from}...${to}` : to, "--"]),
    );
  const [lost, gained] = (counts ? decode(counts) : "0\t0").split("\t").map(Number);

  if (lost) return `${move}, leaving ${counted(lost, "commit")} behind; see git reflog`;
  return gained ? `the run added ${counted(gained, "commit")}: ${move}` : move;
}

/** Warnings about HEAD, the branch, the stash, hooks and git's private rules. Each also trips the tripwire. */
export async function gitWarnings(
  start: { repo: Repo; status: Status; gitState: GitState },
  status: Status,
  state: GitState,
  context: GitContext,
): Promise<string[]> {
  const { repo, status: old, gitState: oldState } = start;
  const changed = (part: "hooks" | "rules"): string[] =>
    differing(oldState[part], state[part]).map((path) => relative(repo.root, path));
  const warnings = [
    ...warnOf("changed git hooks will run with the caller's rights", changed("hooks")),
    ...warnOf("git's private ignore or attribute rules changed", changed("rules")),
  ];
  if (old.branch !== status.branch) {
    warnings.push(
      `the branch was switched from ${quote(plain(old.branch))} to ${quote(plain(status.branch))}`,
    );
  }
  if (old.head !== status.head) warnings.push(await describeMove(context, old.head, status.head));
  if (old.stashes !== status.stashes || oldState.stash !== state.stash) {
    warnings.push("the stash changed; see git stash list");
  }
  return warnings;
}
