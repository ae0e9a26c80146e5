import { listRuns, readEntries, type RunEntry, type StoredRun } from "../store/read.ts";
import { membersOf } from "../store/record.ts";
import { lockRepo } from "../store/repo_lock.ts";
import { removeRunFiles, sizeOf } from "../store/retention.ts";
import { holdsDestroyedWork, unappliedTest } from "../store/unapplied.ts";
import type { Context } from "../system/context.ts";
import { DelegateError } from "../system/errors.ts";
import { stat } from "../system/files.ts";
import { dirname } from "../system/path.ts";
import { findRun, rootOf } from "./find.ts";
import { withPresence } from "./landing/presence.ts";
import { recoverLost } from "./recover.ts";
import { removeIdleCopies, removeUnlessNeeded } from "./worktree_removal.ts";

/** What to clean. Default: this repository's finished runs. */
export interface CleanOptions extends Context {
  runs?: string[];
  all?: boolean;
  /** Also throw away the named runs' unapplied work, and their copies of the work that they destroyed. */
  discard?: boolean;
}

/** What `clean` did. Runs go by their ids. */
export interface Cleaned {
  freedBytes: number;
  cleaned: string[];
  /** What stays, and why. */
  kept: { id: string; what: string }[];
}

interface Cleaning extends CleanOptions {
  chosen: Set<string>;
  freedBytes: number;
  cleaned: Set<string>;
  kept: Map<string, string>;
}

/** Removes the worktree that `runs` share, or says why it stays. */
async function cleanWorktree(runs: StoredRun[], job: Cleaning): Promise<string | undefined> {
  const [{ id, record: { worktree } }] = runs;
  if (!job.chosen.has(id)) return `run ${id} has used it since`;
  const size = sizeOf(worktree!);
  const reason = await removeUnlessNeeded(runs, job.env, { discard: job.discard, spare: false });
  if (reason) return reason;
  job.freedBytes += size;
  job.cleaned.add(id);
}

function cleanFiles({ id, dir }: StoredRun, keepWork: boolean, job: Cleaning): void {
  for (const bytes of removeRunFiles(dir, keepWork)) {
    job.freedBytes += bytes;
    job.cleaned.add(id);
  }
}

/** Cleans the chosen runs among all those of one repository, which come newest first. */
async function cleanRepo(entries: RunEntry[], job: Cleaning): Promise<void> {
  const chosen = readEntries(entries.filter(({ id }) => job.chosen.has(id))).toArray();
  if (!chosen.length) return;
  for (const run of job.discard ? [] : chosen) await recoverLost(run, job);
  using _lock = await lockRepo(entries[0].dir);
  const runs: StoredRun[] = [];
  for (const run of readEntries(entries)) {
    runs.push(job.chosen.has(run.id) && !job.discard ? await withPresence(run, job) : run);
  }
  const standing = new Set<string | null>();
  for (const [worktree, users] of Map.groupBy(runs, ({ record }) => record.worktree)) {
    const named = users.find(({ id }) => job.chosen.has(id));
    if (!worktree || !named || !job.discard && !stat(worktree)) continue;
    const reason = await cleanWorktree(users, job);
    if (!reason) continue;
    standing.add(worktree);
    job.kept.set(named.id, `its worktree, as ${reason}`);
  }
  job.freedBytes += await removeIdleCopies(runs.filter(({ id }) => job.chosen.has(id)), job.env);
  const unapplied = new Set(runs.filter(unappliedTest()));
  for (const run of runs.filter(({ id }) => job.chosen.has(id))) {
    const { id, record: { status, worktree } } = run;
    if (status === "running") job.kept.set(id, "everything, as it is running");
    else if (!job.discard && holdsDestroyedWork(run)) {
      job.kept.set(id, "everything, as it has the only copy of uncommitted work");
    } else if (job.discard || !unapplied.has(run) && !standing.has(worktree)) cleanFiles(run, false, job);
    else {
      // A worktree that stays is judged against its snapshots again next time.
      cleanFiles(run, true, job);
      if (!standing.has(worktree)) job.kept.set(id, "its changes, as they are not in the checkout");
    }
  }
}

/** Removes the files of finished runs, but not their records, nor work that is not in the checkout. */
export async function clean(options: CleanOptions): Promise<Cleaned> {
  const { runs: refs = [], all, discard } = options;
  if (discard && !refs.length) {
    throw new DelegateError("--discard needs the runs whose work may go: try delegate clean last --discard");
  }
  if (all && refs.length) throw new DelegateError("name runs or pass --all, not both");
  const named = await Promise.all(refs.map((ref) => findRun(ref, options)));
  const live = named.find(({ record }) => record.status === "running");
  if (live) throw new DelegateError(`run ${live.id} is still running: use delegate cancel ${live.id} first`);
  const entries = listRuns({ ...options, root: all || refs.length ? undefined : await rootOf(options) });
  // A run's work is in its members' runs too.
  const tasks = named.flatMap(({ record }) => membersOf(record))
    .flatMap(({ runId }) => runId ?? []);
  const chosen = new Set([...(refs.length ? named : entries).map(({ id }) => id), ...tasks]);
  const job: Cleaning = { ...options, chosen, freedBytes: 0, cleaned: new Set(), kept: new Map() };
  for (const repo of Map.groupBy(entries, ({ dir }) => dirname(dir)).values()) await cleanRepo(repo, job);
  return {
    freedBytes: job.freedBytes,
    cleaned: [...job.cleaned],
    kept: Array.from(job.kept, ([id, what]) => ({ id, what })),
  };
}
