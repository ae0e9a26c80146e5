// Where a run's checkout is, and whether its work is in it. The files decide that, not the record.
import type { StoredRun } from "../../store/read.ts";
import type { Context } from "../../system/context.ts";
import { DelegateError, isRefusal } from "../../system/errors.ts";
import { stat } from "../../system/files.ts";
import { unlessGitFails } from "../../workspace/errors.ts";
import { repoContext } from "../../workspace/git/context.ts";
import { findUsableRepo, identify } from "../../workspace/git/repo.ts";
import { listPaths } from "../../workspace/git/run.ts";
import { locateEdits } from "../../workspace/snapshot/presence.ts";
import { hasSnapshot } from "../../workspace/snapshot/read.ts";

/** The root of the repository that a run came from: where it was, or where the caller is if it has been moved there. */
export async function checkoutOf(
  { id, record: { repo, repoId, cwd } }: StoredRun,
  context: Context,
): Promise<string> {
  const root = repo ?? cwd;
  if (!repoId && stat(root)) return root;
  for (const dir of repoId ? [root, context.cwd].filter(stat) : []) {
    const found = await findUsableRepo(dir, context.env);
    if (found && identify(found) === repoId && (dir !== root || found.root === root)) return found.root;
  }
  throw new DelegateError(
    stat(root)
      ? `run ${id} came from another repository than the one now at ${root}: run this where that one is, or pipe delegate diff ${id} to git apply`
      : `the checkout of run ${id} is gone: put ${root} back, or run this where it is now`,
  );
}

/** The paths that a commit on some branch has touched since a time. */
async function committedSince(root: string, time: string, { env }: Context): Promise<Set<string>> {
  const repo = await findUsableRepo(root, env);
  const since = `--since=@${Math.ceil(Date.parse(time) / 1000)} +0000`;
  const args = [
    "log",
    "--no-show-signature",
    "--branches",
    since,
    "--name-only",
    "--no-renames",
    "--format=",
    "-z",
  ];
  return new Set(repo && await unlessGitFails(listPaths(repoContext(repo), args)));
}

/** Whether all of a run's work is in the checkout, or has been written over or committed since it was. */
export async function isInCheckout(
  { dir, record }: StoredRun,
  root: string,
  context: Context,
): Promise<boolean> {
  if (!hasSnapshot(dir) || !record.finishedAt || record.access === "read") return record.applied;
  const { made, unmade, count } = await locateEdits(dir, root, context.env);
  if (!record.applied) return count > 0 && made.length === count;
  return !unmade.length || new Set(unmade).isSubsetOf(await committedSince(root, record.finishedAt, context));
}

/** A run whose `applied` is as the files have it. Where those cannot be looked at, it is as it was recorded. */
export async function withPresence(run: StoredRun, context: Context): Promise<StoredRun> {
  if (!hasSnapshot(run.dir)) return run;
  try {
    return {
      ...run,
      record: { ...run.record, applied: await isInCheckout(run, await checkoutOf(run, context), context) },
    };
  } catch (error) {
    if (isRefusal(error)) return run;
    throw error;
  }
}

/** Whether a run worked apart from the checkout, and its changes have not come into it. */
export async function awaitsApply(run: StoredRun, context: Context): Promise<boolean> {
  const { changes, access, request, tasks } = run.record;
  return Boolean(
    changes?.length && access !== "read" && (request?.worktree || tasks) && hasSnapshot(run.dir),
  ) &&
    !(await withPresence(run, context)).record.applied;
}
