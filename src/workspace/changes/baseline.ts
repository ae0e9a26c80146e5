import { basename, dirname, isInside, join, relative, sep } from "../../system/path.ts";
import { failureReason } from "../errors.ts";
import { covers, type GitPath, toGitPath } from "../git/path.ts";
import { ifReadable, tryStat } from "../readable.ts";
import type { Repo } from "../types.ts";
import type { Signatures } from "../watched_files.ts";
import { signCallerFiles } from "./caller_files.ts";
import { Spool } from "./spool.ts";
import { type Scope, startTree, type TreeStart } from "./tree_start.ts";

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
  return ifReadable(() => Deno.realPathSync(path)) ?? (dirname(path) === path ? path : realParent(path));
}

function realParent(path: string): string {
  return join(real(dirname(path)), basename(path));
}

/** Marks paths as the run's own in `scope`, and returns their real paths. */
function addExemptions({ root }: Repo, scope: Scope, paths: string[]): string[] {
  // A link to a file is exempt, but not its target. Nor is a store that holds the work tree itself.
  const exempt = paths.map((path) => tryStat(path)?.isDirectory ? real(path) : realParent(path))
    .filter((path) => !isInside(path, root));
  for (const path of exempt.filter((path) => isInside(root, path))) {
    const inside = toGitPath(relative(root, path).replaceAll(sep, "/"));
    scope.exempt.add(inside).add(`${inside}/`);
  }
  return exempt;
}

/** Records the repository before the worker starts. If git or the disk fails, `compare` reports that. */
export async function takeBaseline(repo: Repo, options: BaselineOptions): Promise<Baseline> {
  const { dir } = options;
  const scope: Scope = { dir, exempt: new Set(), spool: new Spool(dir) };
  // The exemptions are needed only once git has answered, so they are worked out while it runs.
  const starting = startTree(repo, "", scope).catch(failureReason);
  const exempt = addExemptions(repo, scope, [dir, ...options.exclude ?? []]);
  const watch = options.watch?.map(real) ?? [];
  const start = await starting;
  const ignored = typeof start === "string" ? [] : start.status.ignored;
  return {
    repo,
    scope,
    exempt,
    watch,
    start,
    callerFiles: signCallerFiles(repo.root, ignored, watch, exempt),
  };
}

function forgetExempt({ prefix, captured, children }: TreeStart, exempt: Set<GitPath>): void {
  for (const recorded of [captured, children]) {
    for (const path of recorded.keys()) if (covers(exempt, prefix + path)) recorded.delete(path);
  }
  for (const child of children.values()) if (child) forgetExempt(child, exempt);
}

/** Leaves more absolute paths out of later comparisons, as if the baseline had been taken without them. */
export function exclude(baseline: Baseline, paths: string[]): void {
  const { repo, scope, start, callerFiles } = baseline;
  const added = addExemptions(repo, scope, paths);
  baseline.exempt.push(...added);
  if (typeof start !== "string") forgetExempt(start, scope.exempt);
  for (const path of callerFiles.keys()) {
    if (added.some((own) => isInside(own, path))) callerFiles.delete(path);
  }
}
