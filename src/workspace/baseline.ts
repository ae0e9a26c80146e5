import { attempt, messageOf } from "../system/errors.ts";
import { stat } from "../system/files.ts";
import { basename, dirname, isInside, join, relative, sep } from "../system/path.ts";
import { signCallerFiles } from "./caller_files.ts";
import { toGitPath } from "./git_path.ts";
import { Spool } from "./spool.ts";
import { type Scope, startTree, type TreeStart } from "./tree_start.ts";
import type { Repo } from "./types.ts";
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
  // A link to a file is exempt, but not its target. Nor is a store that holds the work tree itself.
  const exempt = [dir, ...exclude].map((path) => stat(path)?.isDirectory ? real(path) : realParent(path))
    .filter((path) => !isInside(path, repo.root));
  const inside = exempt.filter((path) => isInside(repo.root, path))
    .map((path) => toGitPath(relative(repo.root, path).replaceAll(sep, "/")));
  const scope = { dir, exempt: new Set(inside.flatMap((path) => [path, `${path}/`])), spool: new Spool(dir) };
  const start = await startTree(repo, "", scope).catch(messageOf);
  const watched = watch.map(real);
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
