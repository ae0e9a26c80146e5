// A run that has no worker of its own: it puts together, and checks, what other runs changed.
import { type Failure, failure } from "../agents/failures.ts";
import { foldChanges } from "../engine/changes.ts";
import { withBase } from "../engine/copies.ts";
import { runChecks } from "../engine/checks/checks.ts";
import { withRun } from "../engine/lifecycle.ts";
import type { Run } from "../engine/run.ts";
import type { Job, Outcome, RunHooks } from "../engine/types.ts";
import { judgeByEnding } from "../engine/verdict/judge.ts";
import { enterWorktree, inWorktree, leaveWorktree } from "../engine/worktree.ts";
import { readRecord } from "../store/read.ts";
import { warnOf } from "../system/text.ts";
import { plain } from "../workspace/git/path.ts";
import { readSnapshot } from "../workspace/snapshot/read.ts";
import { applyRun, Conflict } from "../workspace/snapshot/restore.ts";
import type { Change } from "../workspace/types.ts";

/** One finished run's share of a combination. */
export interface Part {
  name: string;
  dir: string;
  changes: Change[];
  allowsTestEdits?: boolean;
  /** The names of the parts that its worker had in its tree. */
  builtOn(): string[];
}

/** What the runs of a group came to: their parts, each after those that it builds on, and any failure. */
export interface Gathered {
  parts: Part[];
  failure?: Failure;
}

function describeConflict(part: Part, earlier: Part[], paths: string[]): Failure {
  const nested = (a: string, b: string): boolean =>
    `${a}/`.startsWith(`${b}/`) || `${b}/`.startsWith(`${a}/`);
  const touches = ({ path, from = path }: Change): boolean =>
    paths.some((other) => nested(other, path) || nested(other, from));
  const builtOn = part.builtOn();
  const rivals = earlier.filter(({ name, changes }) => !builtOn.includes(name) && changes.some(touches)).map((
    { name },
  ) => name);
  const [what] = warnOf(
    rivals.length
      ? `tasks ${rivals.join(", ")} and ${part.name} conflict in`
      : `task ${part.name} conflicts with later edits of`,
    paths,
  );
  return failure(
    "conflict",
    `${what}. ${
      rivals.length ? "Make one need the other, and run the file again." : "Run the file with --fresh."
    }`,
  );
}

async function layParts(run: Run, root: string, parts: Part[]): Promise<Failure | undefined> {
  for (const [at, part] of parts.entries()) {
    const unsaved = readSnapshot(part.dir).filter(({ kept }) => !kept).map(({ path }) => plain(path));
    if (unsaved.length) {
      const [what] = warnOf(
        `task ${part.name} changed what is too large, unreadable or a repository`,
        unsaved,
      );
      return failure(
        "conflict",
        `${what}. That cannot be combined: take it from ${readRecord(part.dir)?.worktree}`,
      );
    }
    try {
      await applyRun(part.dir, root, run.repo!.env);
    } catch (error) {
      if (error instanceof Conflict) return describeConflict(part, parts.slice(0, at), error.paths);
      throw error;
    }
  }
}

async function combine(
  run: Run,
  { parts, failure: short }: Gathered,
): Promise<Failure | undefined> {
  const { job, outcome: { record } } = run;
  const checked = !short && Boolean(job.verify?.length);
  record.changes = [];
  if (!parts.length && !checked) return short;
  // Only checks need the set-up. And what was finished before a cancel is still worth having.
  if (!checked) run.job = { ...job, worktree: { ...job.worktree, setup: undefined } };
  const obstacle = await enterWorktree(run);
  if (obstacle) return obstacle;
  const conflict = await inWorktree(run, (root) => layParts(run, root, parts));
  // Half of a conflict must not be applied as if it were the batch.
  if (conflict) return conflict;
  await foldChanges(run, parts.map(({ dir }) => dir));
  const allowed = parts.filter((part) => part.allowsTestEdits).flatMap(({ changes }) => changes);
  run.job = { ...run.job, allowTestEdits: allowed.flatMap(({ path, from = path }) => [path, from]) };
  return checked ? await runChecks(run) : short;
}

/**
 * Records a run, lets `gather` see its members through, then combines their changes in a worktree and runs the
 * job's checks there. All start from one copy of the checkout, the base.
 */
export function runCombination(
  job: Job,
  hooks: RunHooks,
  gather: (outcome: Outcome, base: string, signal: AbortSignal) => Promise<Gathered>,
): Promise<Outcome> {
  return withRun(job, hooks, (run) => withBase(run, async (base) => {
    run.job = { ...run.job, worktree: { ...run.job.worktree, base } };
    const ending = await combine(run, await gather(run.outcome, base, run.signal));
    await leaveWorktree(run);
    return ending;
  }), judgeByEnding);
}
