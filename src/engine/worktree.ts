import { type Failure, failure } from "../agents/failures.ts";
import { readRecord } from "../store/read.ts";
import { saveRecord } from "../store/write.ts";
import { messageOf } from "../system/errors.ts";
import { makePrivateDir, stat } from "../system/files.ts";
import { join, relative } from "../system/path.ts";
import { hasSnapshot } from "../workspace/read_snapshot.ts";
import { applyRun, Conflict } from "../workspace/restore.ts";
import { createWorktree, removeWorktree } from "../workspace/worktree.ts";
import { foldChanges } from "./changes.ts";
import { runCommand, throughShell } from "./command.ts";
import type { Run } from "./open_run.ts";
import { repoOf } from "./place.ts";

async function setUp(run: Run, command: string): Promise<Failure | undefined> {
  const { check, stopped } = await runCommand(run, command, throughShell(command));
  return stopped ??
    (check.exitCode
      ? failure("setup_failed", `--setup exited with code ${check.exitCode}:\n${check.output.slice(-2000)}`)
      : undefined);
}

/** Moves the run into a worktree of its own. Returns why the worker cannot start, if it cannot. */
export async function enterWorktree(run: Run): Promise<Failure | undefined> {
  const { store, outcome: { record, dir } } = run;
  const { setup, layers = [], continues } = run.task.worktree!;
  const checkout = run.repo!;
  try {
    const standing = continues?.worktree && stat(continues.worktree) && await repoOf(continues.worktree);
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
    // The set-up has no sandbox, so it runs before any worker's changes are there.
    const obstacle = setup ? await setUp(run, setup) : undefined;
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
  const { continues } = run.task.worktree!;
  if (continues && readRecord(continues.dir)?.changes?.length && !hasSnapshot(continues.dir)) {
    throw new Error("the files of the run before it are gone");
  }
  if (continues) await foldChanges(run, [continues.dir, dir]);
  const untouched = !dispatched || (record.changes?.length === 0 && !run.outcome.disturbed);
  if (!record.worktree || !untouched || record.worktree === continues?.worktree) return;
  await removeWorktree(record.repo!, record.worktree);
  record.worktree = null;
}
