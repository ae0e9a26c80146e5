import type { Repo } from "../types.ts";
import { repoContext } from "./context.ts";
import { tryAsk } from "./run.ts";

const MAX_NAMED = 5;
const REVISION =
  /(?<![\w./-])(?:\w[\w./~^-]{0,99}\.\.\.?\w[\w./~^-]{0,99}|HEAD[~^]\d{0,3}|[0-9a-f]{7,40})(?![\w/])/g;

/** Where HEAD stands. */
export interface Head {
  commit: string;
  /** Null when detached. */
  branch: string | null;
}

/** HEAD; undefined before the first commit. */
export async function headOf(repo: Repo): Promise<Head | undefined> {
  const [commit, ref] =
    (await tryAsk(repoContext(repo), "rev-parse", "HEAD", "--symbolic-full-name", "HEAD"))?.split("\n") ??
      [];
  return commit ? { commit, branch: ref === "HEAD" ? null : ref.replace("refs/heads/", "") } : undefined;
}

/** Whether a commit is HEAD or one of its ancestors. */
export async function leadsToHead(repo: Repo, commit: string): Promise<boolean> {
  return /^[0-9a-f]+$/.test(commit) &&
    await tryAsk(repoContext(repo), "merge-base", "--is-ancestor", commit, "HEAD") !== undefined;
}

/** The first few commits and ranges that a text names. */
export function namedRevisions(text: string): string[] {
  return [...new Set(text.match(REVISION))].slice(0, MAX_NAMED).map((found) => found.replace(/\.+$/, ""));
}

/** The last commits, one a line. */
export async function recentCommits(repo: Repo): Promise<string> {
  return await tryAsk(repoContext(repo), "log", "--no-show-signature", "--oneline", "--no-color", "-20") ??
    "none";
}
