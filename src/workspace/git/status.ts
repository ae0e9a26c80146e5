import type { Repo } from "../types.ts";
import { type GitContext, repoContext } from "./context.ts";
import { entriesFrom, findEntry, type GitIndex } from "./index.ts";
import { fromBytes, type GitPath, parents, quoted } from "./path.ts";
import { git } from "./run.ts";

/** A tracked path that differs from HEAD or from the index. */
export interface StatusEntry {
  path: GitPath;
  from?: GitPath;
  /** Git's two letters, with `.` for no change. */
  code: string;
  /** The letters with the modes and object ids. */
  detail: string;
}

/** One answer of `git status`. Among untracked and ignored paths, a directory ends in a slash. */
export interface Status {
  /** Undefined before the first commit. */
  head?: string;
  branch: GitPath;
  stashes?: string;
  tracked: StatusEntry[];
  /** Every file singly. Only a nested repository appears as a directory. */
  untracked: GitPath[];
  ignored: GitPath[];
}

// Git would look inside a submodule under that submodule's config, which the worker may have written.
const ARGS = "status --porcelain=v2 -z --branch --no-ahead-behind --show-stash --untracked-files=all " +
  "--ignored=matching --ignore-submodules=dirty";
const FIELDS_BEFORE_PATH: Record<string, number> = { "1": 8, "2": 9, u: 10 };

/** Reads the output of `git status --porcelain=v2 -z`. */
export function parseStatus(output: Uint8Array): Status {
  const records = fromBytes(output).split("\0");
  const status: Status = { branch: "", tracked: [], untracked: [], ignored: [] };
  for (let at = 0; at < records.length - 1; at++) {
    const record = records[at];
    if (record[0] === "?") status.untracked.push(record.slice(2));
    else if (record[0] === "!") status.ignored.push(record.slice(2));
    else if (record[0] === "#") {
      const [, name, value] = record.split(" ");
      if (name === "branch.oid" && value !== "(initial)") status.head = value;
      if (name === "branch.head") status.branch = value;
      if (name === "stash") status.stashes = value;
    } else {
      const detail = record.split(" ", FIELDS_BEFORE_PATH[record[0]]).join(" ");
      const from = record[0] === "2" ? records[++at] : undefined;
      status.tracked.push({ path: record.slice(detail.length + 1), from, code: record.slice(2, 4), detail });
    }
  }
  return status;
}

/** Asks git for everything that a comparison needs, in one call. */
export async function readStatus(context: GitContext): Promise<Status> {
  return parseStatus(await git(context, ARGS.split(" ")));
}

/** The lines that `git status --porcelain` would print, given the index and the submodules with edits inside. */
export function porcelainLines(status: Status, index: GitIndex, dirtySubmodules: GitPath[]): string[] {
  const tracked = new Map(status.tracked.map((entry) => [entry.path, entry]));
  for (const path of dirtySubmodules) {
    const entry = tracked.get(path) ?? { path, code: "..", detail: "" };
    tracked.set(path, { ...entry, code: entry.code.replace(/\.$/, "M") });
  }
  const lines = [...tracked.keys()].sort().map((path) => {
    const { code, from } = tracked.get(path)!;
    return `${code.replaceAll(".", " ")} ${from ? `${quoted(from)} -> ` : ""}${quoted(path)}`;
  });
  const known = new Map<GitPath, boolean>();
  const isUntracked = (directory: GitPath): boolean => {
    if (!known.has(directory)) known.set(directory, !entriesFrom(index, directory).next().value);
    return known.get(directory)!;
  };
  for (const path of new Set(status.untracked.map((path) => parents(path).find(isUntracked) ?? path))) {
    // Git leaves out a directory that stands where a tracked file was.
    if (!path.endsWith("/") || !findEntry(index, path.slice(0, -1))) lines.push(`?? ${quoted(path)}`);
  }
  return lines;
}

/** The lines of `git status --porcelain`, for a repository whose config no worker has written. */
export async function dirtyLines(repo: Repo): Promise<string[]> {
  const context = repoContext(repo, [["core.quotePath", "true"]]);
  return fromBytes(await git(context, ["status", "--porcelain", "--untracked-files=normal"])).split("\n")
    .slice(0, -1);
}
