import { holdPlace } from "../store/repo_lock.ts";
import { readRecord, type RunEntry, type StoredRun } from "../store/read.ts";
import { sizeOf } from "../store/retention.ts";
import { RESTORING_MARK, unappliedTest } from "../store/unapplied.ts";
import { messageOf } from "../system/errors.ts";
import { listNames, remove, stat } from "../system/files.ts";
import { join } from "../system/path.ts";
import { PATCH_FILE, SNAPSHOT_DIR } from "../workspace/changes/compare.ts";
import { removeWorktree } from "../workspace/worktree/lifecycle.ts";
import { reasonToKeep } from "./worktree_removal.ts";

/** What to clean, and what has come of it so far. Runs go by their ids. */
export interface Cleaning {
  chosen: Set<string>;
  /** Whether unapplied work goes too. */
  discard: boolean;
  freedBytes: number;
  cleaned: Set<string>;
  /** What stays, and why. */
  kept: Map<string, string>;
}

/** What history, usage and follow-ups need. */
const LASTING = ["run.json", "lock"];
const WORK = [SNAPSHOT_DIR, PATCH_FILE, RESTORING_MARK];

/** Removes the worktree that `runs` share, or says why it stays. */
async function cleanWorktree(runs: StoredRun[], job: Cleaning): Promise<string | undefined> {
  const [{ id, record: { repo, worktree, status } }] = runs;
  if (!job.chosen.has(id)) return `run ${id} has used it since`;
  const reason = job.discard && status !== "running" ? undefined : await reasonToKeep(runs);
  if (reason) return reason;
  const size = sizeOf(worktree!);
  await removeWorktree(repo!, worktree!);
  job.freedBytes += size;
  job.cleaned.add(id);
}

function cleanFiles({ id, dir }: StoredRun, spared: string[], job: Cleaning): void {
  for (const name of listNames(dir).filter((name) => !spared.includes(name))) {
    const path = join(dir, name);
    const size = sizeOf(path);
    remove(path);
    job.freedBytes += size - sizeOf(path);
    job.cleaned.add(id);
  }
}

/** Cleans the chosen runs among all those of one place, which come newest first. */
export async function cleanPlace(entries: RunEntry[], job: Cleaning): Promise<void> {
  if (!entries.some(({ id, dir }) => job.chosen.has(id) && readRecord(dir))) return;
  using _turn = holdPlace(entries[0].dir);
  const runs = entries.flatMap((entry) => {
    const record = readRecord(entry.dir);
    return record ? [{ ...entry, record }] : [];
  });
  const standing = new Set<string | null>();
  for (const [worktree, users] of Map.groupBy(runs, ({ record }) => record.worktree)) {
    const named = users.find(({ id }) => job.chosen.has(id));
    if (!worktree || !named || !job.discard && !stat(worktree)) continue;
    const reason = await cleanWorktree(users, job).catch(messageOf);
    if (!reason) continue;
    standing.add(worktree);
    job.kept.set(named.id, `its worktree, as ${reason}`);
  }
  const unapplied = new Set(runs.filter(unappliedTest()));
  for (const run of runs.filter(({ id }) => job.chosen.has(id))) {
    const { id, record: { status, worktree } } = run;
    if (status === "running") job.kept.set(id, "everything, as it is running");
    else if (job.discard || !unapplied.has(run) && !standing.has(worktree)) cleanFiles(run, LASTING, job);
    else {
      // A worktree that stays is judged against its snapshots again next time.
      cleanFiles(run, [...LASTING, ...WORK], job);
      if (!standing.has(worktree)) job.kept.set(id, "its changes, as they are not in the checkout");
    }
  }
}
