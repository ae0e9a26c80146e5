import { type Failure, failure } from "../agents/failures.ts";
import { readRecord } from "../store/read.ts";
import { lockRepo } from "../store/repo_lock.ts";
import { saveRecord } from "../store/write.ts";
import { isDelegateError, messageOf, systemCode } from "../system/errors.ts";
import { makePrivateDir, stat } from "../system/files.ts";
import { join, relative } from "../system/path.ts";
import { repoOf } from "../workspace/git/repo.ts";
import { hasSnapshot, readSnapshot } from "../workspace/snapshot/read.ts";
import { applyRun, Conflict } from "../workspace/snapshot/restore.ts";
import type { Repo } from "../workspace/types.ts";
import { createWorktree, removeWorktree } from "../workspace/worktree/lifecycle.ts";
import { foldChanges } from "./changes.ts";
import { runCommand } from "./checks/command.ts";
import type { Run } from "./run.ts";
import { stageInPlace } from "./stage.ts";
import { doubtChecks } from "./unproven.ts";

async function setUp(run: Run, command: string, isConfined?: boolean): Promise<Failure | undefined> {
  run.stage = await stageInPlace(run, "setup");
  const { check, stopped } = await runCommand(run, command, isConfined ? run.sandbox : undefined);
  return stopped ??
    (check.exitCode
      ? failure("setup_failed", `--setup exited with code ${check.exitCode}:\n${check.output.slice(-2000)}`)
      : undefined);
}

/** Takes over the worktree of the run before, if it stands. A simultaneous `apply` either sees that, or has finished. */
async function takeOver(run: Run): Promise<Repo | null> {
  const { continues, ...plan } = run.job.worktree!;
  if (!continues) return null;
  using _turn = await lockRepo(continues.dir);
  if (readRecord(continues.dir)?.applied) {
    run.job = { ...run.job, worktree: plan };
    return null;
  }
  const repo = continues.worktree && stat(continues.worktree)
    ? await repoOf({ cwd: continues.worktree, env: run.job.context.env })
    : null;
  if (repo) saveRecord(run.outcome.dir, Object.assign(run.outcome.record, { worktree: repo.root }));
  return repo;
}

/** Moves the run into a worktree of its own. Returns why the worker cannot start, if it cannot. */
export async function enterWorktree(run: Run): Promise<Failure | undefined> {
  const { store, outcome: { record, dir } } = run;
  const checkout = run.repo!;
  try {
    const standing = await takeOver(run);
    const { setup, confinedSetup, base, layers = [], continues } = run.job.worktree!;
    const { repo, warnings } = standing
      ? { repo: standing, warnings: [] }
      : await createWorktree(checkout, store, record.id, { mounted: false, base });
    record.warnings.push(...warnings);
    record.worktree = repo.root;
    saveRecord(dir, record);
    run.repo = repo;
    run.job = { ...run.job, cwd: join(repo.root, relative(checkout.root, record.cwd)) };
    makePrivateDir(run.job.cwd);
    if (standing) return undefined;
    // The set-up may have no sandbox, so it runs before any worker's changes are there.
    const obstacle = setup ? await setUp(run, setup, confinedSetup) : undefined;
    if (obstacle) return obstacle;
    for (const earlier of [...layers, ...continues ? [continues.dir] : []]) {
      await applyRun(earlier, repo.root, repo.env);
    }
  } catch (error) {
    if (!systemCode(error) && !isDelegateError(error)) throw error;
    return failure(
      error instanceof Conflict ? "conflict" : "setup_failed",
      `cannot prepare the worktree: ${messageOf(error)}`,
    );
  }
}

/** Completes the run's changes with the work that it went on from, and removes a worktree that holds none. */
export async function leaveWorktree(run: Run): Promise<void> {
  const { record, dir, dispatched } = run.outcome;
  const { continues, temporary } = run.job.worktree!;
  doubtChecks(run);
  if (continues && readRecord(continues.dir)?.changes?.length && !hasSnapshot(continues.dir)) {
    throw new Error("the files of the run before it are gone");
  }
  if (continues) await foldChanges(run, [continues.dir, dir]);
  const untouched = !record.changes?.length && (!dispatched || (record.changes && !run.outcome.disturbed));
  const saved = temporary && record.changes && readSnapshot(dir).every(({ kept }) => kept);
  if (!record.worktree || !(untouched || saved) || record.worktree === continues?.worktree) return;
  await removeWorktree(record.repo!, record.worktree, run.job.context.env);
  record.worktree = null;
}
