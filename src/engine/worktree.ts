import { type Failure, failure } from "../agents/failures.ts";
import { readRecord } from "../store/read.ts";
import { lockRepo } from "../store/repo_lock.ts";
import { saveRecord, updateRecord } from "../store/write.ts";
import { isRefusal, messageOf } from "../system/errors.ts";
import { makePrivateDir, stat } from "../system/files.ts";
import { join, relative } from "../system/path.ts";
import { directoryKind } from "../workspace/directory_kinds.ts";
import { isChange, isNoOp } from "../workspace/edit.ts";
import { liveReader } from "../workspace/file_state.ts";
import { repoOf } from "../workspace/git/repo.ts";
import { hasSnapshot, readSnapshot, readWholeSnapshot } from "../workspace/snapshot/read.ts";
import { applyRun, Conflict } from "../workspace/snapshot/restore.ts";
import { saveEdits } from "../workspace/snapshot/save.ts";
import type { Repo } from "../workspace/types.ts";
import { MountError } from "../confine/namespace.ts";
import { runFile } from "../store/files.ts";
import { removeWorktree } from "../workspace/worktree/lifecycle.ts";
import { ignoredPaths } from "../workspace/worktree/notes.ts";
import { removeTree } from "../workspace/worktree/remove_tree.ts";
import { makeCopy, reuseCopy, shareBase } from "./copies.ts";
import { openSetup } from "./view/open.ts";
import { reachTree } from "./view/tree.ts";
import { foldChanges, setChanges } from "./changes.ts";
import { runCommand } from "./checks/command.ts";
import type { Run } from "./run.ts";
import { stageInPlace } from "./in_place.ts";
import { doubtChecks } from "./unproven.ts";

async function setUp(run: Run, command: string, isConfined?: boolean): Promise<Failure | undefined> {
  run.stage = run.tree ? await openSetup(run, run.tree) : await stageInPlace(run, "setup");
  using held = new DisposableStack();
  held.use(run.stage.namespace);
  held.defer(() => run.stage = undefined);
  const { check, stopped } = await runCommand(run, command, isConfined ? run.sandbox : undefined);
  return stopped ??
    (check.exitCode
      ? failure("setup_failed", `--setup exited with code ${check.exitCode}:\n${check.output.slice(-2000)}`)
      : undefined);
}

/** Runs `action` with a path through which it can change the run's worktree. */
export async function inWorktree<T>(run: Run, action: (root: string) => T | Promise<T>): Promise<T> {
  using reached = run.tree && await reachTree(run, run.tree);
  return await action(reached?.path ?? run.repo!.root);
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
  if (repo) updateRecord(run.outcome.dir, run.outcome.record, { worktree: repo.root });
  return repo;
}

/** Moves the run into a worktree of its own. Returns why the worker cannot start, if it cannot. */
export async function enterWorktree(run: Run): Promise<Failure | undefined> {
  const { record, dir } = run.outcome;
  const checkout = run.repo!;
  try {
    const standing = await takeOver(run);
    const { setup, confinedSetup, isSetupOptional, temporary, base, layers = [], continues } = run.job
      .worktree!;
    const { repo, tree, isShared, warnings } = standing
      ? await reuseCopy(run, standing, continues!.dir)
      : (base && temporary ? await shareBase(run, base) : undefined) ??
        await makeCopy(run, record.id, { base });
    record.warnings.push(...warnings);
    Object.assign(record, { worktree: isShared ? null : repo.root, view: tree ? "private" : "in_place" });
    saveRecord(dir, record);
    const gitDir = join(checkout.root, ".git");
    const below = relative(checkout.root, record.cwd);
    run.tree = tree;
    run.repo = tree ? { ...checkout, gitDir, commonDir: gitDir, hooksDir: join(gitDir, "hooks") } : repo;
    run.job = { ...run.job, cwd: join(run.repo.root, below) };
    if (!stat(join(repo.root, below))) await inWorktree(run, (root) => makePrivateDir(join(root, below)));
    if (standing) return undefined;
    // The set-up may have no sandbox, so it runs before any worker's changes are there.
    const hasDependencies = ignoredPaths(repo.root).some((path) => directoryKind(path) === "dependency");
    const obstacle = setup && !(isSetupOptional && hasDependencies)
      ? await setUp(run, setup, confinedSetup)
      : undefined;
    if (obstacle) return obstacle;
    const earlier = [...layers, ...continues ? [continues.dir] : []];
    if (!earlier.length) return undefined;
    await inWorktree(run, async (root) => {
      for (const from of earlier) await applyRun(from, root, repo.env);
    });
  } catch (error) {
    if (!isRefusal(error) && !(error instanceof MountError)) throw error;
    return failure(
      error instanceof Conflict ? "conflict" : "setup_failed",
      `cannot prepare the worktree: ${messageOf(error)}`,
    );
  }
}

/** Where the set-up wrote a file that the worker then changed, the run's edit starts from the checkout's bytes. */
async function includeSetup(run: Run): Promise<void> {
  const { job: { context, worktree }, outcome: { record, dir } } = run;
  const look = liveReader(worktree!.base ?? record.repo!, dir);
  const edits = readWholeSnapshot(dir);
  const rebased = edits.map((edit) => {
    const original = isChange(edit) && edit.kept ? look(edit.path) : null;
    // A file that the user has written since is no base, and a missing one may be their deletion.
    const isOriginal = original && (worktree!.base || isOlder(original.file, Date.parse(record.startedAt)));
    return isOriginal && edit.before && !worktree!.continues && !isNoOp({ ...edit, after: original })
      ? { ...edit, before: original }
      : edit;
  });
  if (rebased.some((edit, at) => edit !== edits[at])) {
    setChanges(run, await saveEdits(dir, record.repo!, rebased.filter((edit) => !isNoOp(edit)), context.env));
  }
}

function isOlder(file: string | undefined, timeMs: number): boolean {
  const info = file ? stat(file) : undefined;
  return info !== undefined && Math.max(Number(info.mtime), Number(info.ctime)) < timeMs;
}

/** Completes the run's changes with the work that it went on from, and removes a worktree that holds none. */
export async function leaveWorktree(run: Run): Promise<void> {
  const { record, dir, dispatched } = run.outcome;
  const { continues, temporary, setup } = run.job.worktree!;
  doubtChecks(run);
  if (continues && readRecord(continues.dir)?.changes?.length && !hasSnapshot(continues.dir)) {
    throw new Error("the files of the run before it are gone");
  }
  if (continues) await foldChanges(run, [continues.dir, dir]);
  if (setup && !record.partOf && record.changes?.length) await includeSetup(run);
  const untouched = !hasSnapshot(dir) && !record.changes?.length &&
    (!dispatched || (record.changes && !run.outcome.disturbed));
  const saved = temporary && record.changes && readSnapshot(dir).every(({ kept }) => kept);
  if (record.worktree && (untouched || saved) && record.worktree !== continues?.worktree) {
    await removeWorktree(record.repo!, record.worktree, run.job.context.env);
    record.worktree = null;
  }
  if (!record.worktree) removeTree(runFile(dir, "layer"));
}
