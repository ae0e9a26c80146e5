// Finds what was done in a worktree while no run was at work there. Only file times can tell.
import type { Env } from "../../system/context.ts";
import { dirname, join, relative } from "../../system/path.ts";
import { tryListNames, tryLstat } from "../../system/readable.ts";
import { pathIn } from "../disk.ts";
import { sameBytes } from "../edit.ts";
import { fileReader } from "../file_state.ts";
import { repoContext } from "../git/context.ts";
import { plain } from "../git/path.ts";
import { findUsableRepo } from "../git/repo.ts";
import { readStatus } from "../git/status.ts";
import { readSnapshot } from "../snapshot/read.ts";

/** A time with no run, in milliseconds since the epoch. */
export type Gap = [from: number, to: number];

/** The change time cannot be set back but comes in whole seconds; the other time is exact but may be anything. */
function changedIn(gaps: Gap[], { ctime, mtime }: Deno.FileInfo): boolean {
  const written = mtime?.getTime() ?? 0;
  const second = ctime?.getTime() ?? written;
  const [earliest, latest] = written >= second && written < second + 1000
    ? [written, written]
    : [second, second + 1000];
  return gaps.some(([from, to]) => earliest > from && latest < to);
}

function nearest(path: string): Deno.FileInfo {
  return tryLstat(path) ?? nearest(dirname(path));
}

/** The paths in a worktree that were written or deleted in one of `gaps`. Ignored directories are not examined. */
export async function editedBetweenRuns(worktree: string, gaps: Gap[], env: Env): Promise<string[]> {
  const repo = await findUsableRepo(worktree, env);
  const status = repo?.root === worktree ? await readStatus(repoContext(repo)) : undefined;
  const skipped = new Set(status?.ignored.map((path) => pathIn(worktree, path)));
  // For a file that is gone, or that Deno cannot name, its directory's time stands in.
  const dirty = [...status?.tracked.map(({ path }) => path) ?? [], ...status?.untracked ?? []];
  const found = dirty.map((path) => pathIn(worktree, path))
    .filter((path) => !tryLstat(path) && changedIn(gaps, nearest(path)));
  // A commit, a branch or a stash that was made in a copy exists nowhere else.
  const directories = [worktree, join(worktree, ".git/refs")];
  for (const directory of directories) {
    for (const name of tryListNames(directory)) {
      const path = join(directory, name);
      const info = name === ".git" || skipped.has(`${path}/`) ? undefined : tryLstat(path);
      if (info?.isDirectory) directories.push(path);
      else if (info && changedIn(gaps, info)) found.push(path);
    }
  }
  return found.map((path) => relative(worktree, path));
}

/** The files of a run's snapshot that are one thing in the worktree and another in the checkout. */
export function differingFromCheckout(runDir: string, worktree: string, checkout: string): string[] {
  const [there, here] = [worktree, checkout].map((root) => fileReader(root, runDir));
  return readSnapshot(runDir).map(({ path }) => path)
    .filter((path) => there(path) && !sameBytes(there(path)?.read(), here(path)?.read())).map(plain);
}
