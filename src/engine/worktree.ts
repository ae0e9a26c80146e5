import { type Failure, failure } from "../agents/failures.ts";
import type { Sandbox } from "../confine/sandbox.ts";
import { holdPlace } from "../store/repo_lock.ts";
import { readRecord, type StoredRun } from "../store/read.ts";
import { saveRecord } from "../store/write.ts";
import { messageOf } from "../system/errors.ts";
import { makePrivateDir, stat } from "../system/files.ts";
import { join, relative } from "../system/path.ts";
import { hasSnapshot, readSnapshot } from "../workspace/snapshot/read.ts";
import { applyRun, Conflict } from "../workspace/snapshot/restore.ts";
import type { Repo } from "../workspace/types.ts";
import { createWorktree, removeWorktree, worktreePath } from "../workspace/worktree/lifecycle.ts";
import { foldChanges } from "./changes.ts";
import { runCommand } from "./checks/command.ts";
import type { Run } from "./open_run.ts";
import { repoOf } from "./place.ts";

async function setUp(run: Run, command: string, sandbox: Sandbox | undefined): Promise<Failure | undefined> {
  const { check, stopped } = await runCommand(run, command, sandbox, "write");
  return stopped ??
    (check.exitCode
      ? failure("setup_failed", `--setup exited with code ${check.exitCode}:\n${check.output.slice(-2000)}`)
      : undefined);
}

/** Takes over the worktree of the run before, if it stands. A simultaneous `apply` either sees that, or has finished. */
async function takeOver(run: Run): Promise<Repo | null> {
  const { continues, ...plan } = run.task.worktree!;
  if (!continues) return null;
  using _turn = holdPlace(continues.dir);
  if (readRecord(continues.dir)?.applied) {
    run.task = { ...run.task, worktree: plan };
    return null;
  }
  const repo = continues.worktree && stat(continues.worktree) ? await repoOf(continues.worktree) : null;
  if (repo) saveRecord(run.outcome.dir, Object.assign(run.outcome.record, { worktree: repo.root }));
  return repo;
}

/** Moves the run into a worktree of its own. Returns why the worker cannot start, if it cannot. */
export async function enterWorktree(run: Run, sandbox: Sandbox | undefined): Promise<Failure | undefined> {
  const { store, outcome: { record, dir } } = run;
  const checkout = run.repo!;
  try {
    const standing = await takeOver(run);
    const { setup, confinedSetup, layers = [], continues } = run.task.worktree!;
    const { repo, warnings } = standing
      ? { repo: standing, warnings: [] }
      : await createWorktree(checkout, store, record.id);
    record.warnings.push(...warnings);
    record.worktree = repo.root;
    saveRecord(dir, record);
    run.repo = repo;
    run.task = { ...run.task, cwd: join(repo.root, relative(checkout.root, record.cwd)) };
    makePrivateDir(run.task.cwd);
    if (standing) return undefined;
    if (run.task.session) {
      run.task.brief += `\n\nYour directory is now ${run.task.cwd}. Earlier paths are gone.`;
    }
    // The set-up may have no sandbox, so it runs before any worker's changes are there.
    const obstacle = setup ? await setUp(run, setup, confinedSetup ? sandbox : undefined) : undefined;
    if (obstacle) return obstacle;
    for (const earlier of [...layers, ...continues ? [continues.dir] : []]) {
      await applyRun(earlier, repo.root);
    }
  } catch (error) {
    return failure(
      error instanceof Conflict ? "conflict" : "setup_failed",
      `cannot prepare the worktree: ${messageOf(error)}`,
    );
  }
}

/** Completes the run's changes with the work that it went on from, and removes a worktree that holds none. */
export async function leaveWorktree(run: Run): Promise<void> {
  const { record, dir, dispatched } = run.outcome;
  const { continues, passing } = run.task.worktree!;
  if (continues && readRecord(continues.dir)?.changes?.length && !hasSnapshot(continues.dir)) {
    throw new Error("the files of the run before it are gone");
  }
  if (continues) await foldChanges(run, [continues.dir, dir]);
  const untouched = !record.changes?.length && (!dispatched || (record.changes && !run.outcome.disturbed));
  const saved = passing && record.changes && readSnapshot(dir).every(({ kept }) => kept);
  if (!record.worktree || !(untouched || saved) || record.worktree === continues?.worktree) return;
  await removeWorktree(record.repo!, record.worktree);
  record.worktree = null;
}

/** Removes the worktree of a run whose supervisor died, perhaps before it could record where that is. */
export async function removeLostWorktree({ id, dir, record }: StoredRun): Promise<void> {
  await removeWorktree(
    record.repo!,
    record.worktree ?? worktreePath(record.repo!, join(dir, "../../.."), id),
  );
}
