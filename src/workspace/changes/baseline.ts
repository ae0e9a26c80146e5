import { attempt, messageOf } from "../../system/errors.ts";
import { stat } from "../../system/files.ts";
import { basename, dirname, isInside, join, relative, sep } from "../../system/path.ts";
import { signCallerFiles } from "./caller_files.ts";
import { toGitPath } from "../git/path.ts";
import { Spool } from "./spool.ts";
import { type Scope, startTree, type TreeStart } from "./tree_start.ts";
import type { Repo } from "../types.ts";
import type { Signatures } from "./watched_files.ts";

/** What to leave out of a comparison, and what to add. All paths are absolute. */
export interface BaselineOptions {
  /** The run's private directory. */
  dir: string;
  /** The run's own files and directories: in `statusLines`, but never in `changes` or the tripwire. */
  exclude?: string[];
  /** Directories whose executables the caller will run again. */
  watch?: string[];
}

/** A repository at the start of a run. */
export interface Baseline {
  repo: Repo;
  scope: Scope;
  /** Real paths. */
  exempt: string[];
  watch: string[];
  /** The reason, if git could not answer. */
  start: TreeStart | string;
  callerFiles: Signatures;
}

/** The real path of a directory that may not exist yet. */
function real(path: string): string {
  return attempt(() => Deno.realPathSync(path)) ?? (dirname(path) === path ? path : realParent(path));
}

function realParent(path: string): string {
  return join(real(dirname(path)), basename(path));
}

/** Records the repository before the worker starts. It never throws: `compare` reports a failure. */
export async function takeBaseline(
  repo: Repo,
  { dir, exclude = [], watch = [] }: BaselineOptions,
): Promise<Baseline> {
  const scope: Scope = { dir, exempt: new Set(), spool: new Spool(dir) };
  // The exemptions are needed only once git has answered, so they are worked out while it runs.
  const starting = startTree(repo, "", scope).catch(messageOf);
  // A link to a file is exempt, but not its target. Nor is a store that holds the work tree itself.
  const exempt = [dir, ...exclude].map((path) => stat(path)?.isDirectory ? real(path) : realParent(path))
    .filter((path) => !isInside(path, repo.root));
  for (const path of exempt.filter((path) => isInside(repo.root, path))) {
    const inside = toGitPath(relative(repo.root, path).replaceAll(sep, "/"));
    scope.exempt.add(inside).add(`${inside}/`);
  }
  const watched = watch.map(real);
  const start = await starting;
  const ignored = typeof start === "string" ? [] : start.status.ignored;
  return {
    repo,
    scope,
    exempt,
    watch: watched,
    start,
    callerFiles: signCallerFiles(repo.root, ignored, watched, exempt),
  };
}
