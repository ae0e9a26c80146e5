import { isInside, relative, sep } from "../../system/path.ts";
import { realDirectory, withRealDirectories } from "../../system/readable.ts";
import { failureReason } from "../errors.ts";
import { covers, type GitPath, toGitPath } from "../git/path.ts";
import type { Repo } from "../types.ts";
import { saveBackup, startBackup } from "./backup.ts";
import { signCallerFiles } from "./caller_files.ts";
import { Spool } from "./spool.ts";
import { startTree } from "./tree_start.ts";
import type { Baseline, Scope, TreeStart } from "./types.ts";
import { unsavedPaths } from "./unsaved.ts";

export type { Baseline };

/** What to leave out of a comparison, and what to add. All paths are absolute. */
export interface BaselineOptions {
  /** The run's private directory. */
  dir: string;
  /** The run's own files and directories: in `statusLines`, but never in `changes` or the tripwire. */
  exclude?: string[];
  /** Directories whose executables the caller will run again. */
  watch?: string[];
  /** For work in place: copy ignored files too, and keep it all in `dir`, where it outlasts our death. */
  backUp?: boolean;
  /** For a worktree: the checkout that its changes are meant for. */
  checkout?: string;
}

/** Marks paths as the run's own in `scope`, and returns their real paths. */
function addExemptions({ root }: Repo, scope: Scope, paths: string[]): string[] {
  // A store that holds the work tree itself is not exempt.
  const exempt = paths.map(withRealDirectories)
    .filter((path) => !isInside(path, root));
  for (const path of exempt.filter((path) => isInside(root, path))) {
    const inside = toGitPath(relative(root, path).replaceAll(sep, "/"));
    scope.exempt.add(inside).add(`${inside}/`);
  }
  return exempt;
}

/** Records the repository before the worker starts. If git or the disk fails, `compare` reports that. */
export async function takeBaseline(repo: Repo, options: BaselineOptions): Promise<Baseline> {
  const { dir, backUp: backsUp, checkout } = options;
  const scope: Scope = {
    dir,
    exempt: new Set(),
    spool: backsUp ? startBackup(dir) : new Spool(dir),
    backsUp,
  };
  // The exemptions are needed only once git has answered, so they are worked out while it runs.
  const starting = startTree(repo, "", scope).catch(failureReason);
  const exempt = addExemptions(repo, scope, [dir, ...options.exclude ?? []]);
  const watch = options.watch?.map(realDirectory) ?? [];
  const found = await starting;
  const [start, fault] = typeof found === "string" ? [undefined, found] : [found];
  const ignored = start?.status.ignored ?? [];
  const callerFiles = signCallerFiles(repo.root, ignored, watch, exempt);
  const baseline: Baseline = { repo, scope, exempt, watch, start, fault, callerFiles, checkout, unsaved: [] };
  if (backsUp && start) {
    saveBackup(baseline);
    baseline.unsaved = unsavedPaths(start);
  }
  return baseline;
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
  if (start) forgetExempt(start, scope.exempt);
  for (const path of callerFiles.keys()) {
    if (added.some((own) => isInside(own, path))) callerFiles.delete(path);
  }
  if (scope.backsUp && added.length && start) saveBackup(baseline);
}
