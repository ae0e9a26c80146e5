import { decode } from "../../system/text.ts";
import { unlessGitFails } from "../errors.ts";
import type { Repo } from "../types.ts";
import { repoContext } from "./context.ts";
import { git } from "./run.ts";

const PLAIN = ["--no-ext-diff", "--no-textconv", "--no-color", "--stat", "--patch"];
const MAX_PART_BYTES = 2 * 1024 ** 2;
const MAX_NAMED = 5;
const REVISION =
  /(?<![\w./-])(?:\w[\w./~^-]{0,99}\.\.\.?\w[\w./~^-]{0,99}|HEAD[~^]\d{0,3}|[0-9a-f]{7,40})(?![\w/])/g;

/** Where HEAD stands. */
export interface Head {
  commit: string;
  /** Null when detached. */
  branch: string | null;
}

async function ask(repo: Repo, ...args: string[]): Promise<string | undefined> {
  const output = await unlessGitFails(git(repoContext(repo, [["log.showSignature", "false"]]), args));
  if (output && output.length > MAX_PART_BYTES) {
    return `${decode(output.subarray(0, MAX_PART_BYTES))}\n[cut at 2 MiB]`;
  }
  return output && decode(output).trimEnd();
}

/** HEAD; undefined before the first commit. */
export async function headOf(repo: Repo): Promise<Head | undefined> {
  const [commit, ref] = (await ask(repo, "rev-parse", "HEAD", "--symbolic-full-name", "HEAD"))?.split("\n") ??
    [];
  return commit ? { commit, branch: ref === "HEAD" ? null : ref.replace("refs/heads/", "") } : undefined;
}

/** Whether a commit is HEAD or one of its ancestors. */
export async function leadsToHead(repo: Repo, commit: string): Promise<boolean> {
  return /^[0-9a-f]+$/.test(commit) &&
    await ask(repo, "merge-base", "--is-ancestor", commit, "HEAD") !== undefined;
}

async function branchDiff(repo: Repo): Promise<string[]> {
  const refs = ["refs/remotes/origin/HEAD", "refs/heads/main", "refs/heads/master"];
  const found = (await ask(repo, "for-each-ref", "--format=%(refname)", ...refs))?.split("\n") ?? [];
  const base = refs.find((ref) => found.includes(ref));
  return base ? ["diff", `${base}...HEAD`] : [];
}

/** The first few commits and ranges that a text names. */
export function namedRevisions(text: string): string[] {
  return [...new Set(text.match(REVISION))].slice(0, MAX_NAMED).map((found) => found.replace(/\.+$/, ""));
}

/** What a reviewer would ask git: the revisions that its request names, the uncommitted work, the branch, the log. */
export async function describeHistory(repo: Repo, request: string): Promise<string> {
  const patches = [
    ...namedRevisions(request).map((revision) => [/\.\.|^HEAD/.test(revision) ? "diff" : "show", revision]),
    await headOf(repo) ? ["diff", "HEAD"] : ["diff", "--cached"],
    await branchDiff(repo),
    ["show", "HEAD"],
  ].filter((command) => command.length);
  const commands = [
    ["status", "--short", "--untracked-files=all"],
    ["log", "--oneline", "--no-color", "-20"],
    ...patches,
  ];
  const parts = await Promise.all(commands.map(async (command) => {
    const output = await ask(repo, ...command, ...patches.includes(command) ? [...PLAIN, "--"] : []);
    return output ? `===== git ${command.join(" ")} =====\n${output}\n\n` : "";
  }));
  return parts.join("") || "Git shows no change and no history.\n";
}
