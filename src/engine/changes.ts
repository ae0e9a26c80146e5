import { type Failure, failure } from "../agents/failures.ts";
import { runFile } from "../store/files.ts";
import { makePrivateDir, remove, stat } from "../system/files.ts";
import { dirname, join } from "../system/path.ts";
import { quote } from "../system/text.ts";
import { type Baseline, exclude, takeBaseline } from "../workspace/changes/baseline.ts";
import { compare, release } from "../workspace/changes/compare.ts";
import { fitsBackup, MAX_LOOSE_FILES, standInRepo } from "../workspace/changes/stand_in.ts";
import { directoryKind } from "../workspace/directory_kinds.ts";
import { plain } from "../workspace/git/path.ts";
import { foldRuns, keepRewrites } from "../workspace/snapshot/fold.ts";
import { PATCH_FILE } from "../workspace/snapshot/names.ts";
import { hasSnapshot } from "../workspace/snapshot/read.ts";
import type { Comparison } from "../workspace/types.ts";
import type { Run } from "./run.ts";
import { stageInPlace } from "./in_place.ts";
import { addDiscarded } from "./verdict/losses.ts";

/** Lets a writing run outside git be backed up too. Returns why it cannot be, unless it has full access. */
export function coverOutsideGit(run: Run): Failure | undefined {
  const { job: { access, context }, outcome: { dir, record: { cwd } } } = run;
  if (run.repo || run.standIn || access === "read") return undefined;
  if (fitsBackup(cwd)) run.standIn = standInRepo(cwd, runFile(dir, "standIn"), context.env);
  else if (access !== "full") {
    return failure(
      "setup_failed",
      `${quote(cwd)} is in no git repository, and has over ${
        MAX_LOOSE_FILES.toLocaleString("en")
      } files to back up: ` +
        "work in a smaller folder, or commit them to a repository",
    );
  }
}

/** The top of the tree that a run works in. */
export function rootOf({ repo, outcome }: Run): string {
  return repo?.root ?? outcome.record.cwd;
}

function baselineIn(run: Run, dir: string): Promise<Baseline> | undefined {
  const { job, store, outcome } = run;
  const repo = run.repo ?? run.standIn;
  if (!repo) return undefined;
  if (dir !== outcome.dir) makePrivateDir(dir);
  const baseline = takeBaseline(repo, {
    dir,
    exclude: [store, ...job.ownFiles ?? []],
    watch: job.script ? [dirname(job.script)] : [],
    backUp: true,
    checkout: job.worktree && outcome.record.repo!,
  });
  // It is awaited later, and an error until then must not end the process.
  baseline.catch(() => {});
  return baseline;
}

/** Waits for the round's baseline, and from here on leaves these files at the top of the tree out of the changes. */
export async function excludeFromChanges(run: Run, names: string[]): Promise<void> {
  run.view?.view.exempt.push(...names.flatMap((name) => [name, `${name}/`]));
  const baseline = await run.baseline;
  if (!baseline) return;
  const paths = names.map((name) => join(baseline.repo.root, name));
  exclude(baseline, paths);
  run.job.ownFiles = [...run.job.ownFiles ?? [], ...paths];
}

/** Starts to take this round's baseline. A reading run outside git has none. */
export function startBaseline(run: Run): Promise<Baseline> | undefined {
  const { round, outcome: { dir } } = run;
  // Each round has its own, so that what the checks wrote in between is left out.
  return baselineIn(run, round === 1 ? dir : runFile(dir, "round"));
}

/** Makes these the run's changes. Their snapshot and patch are in its directory. */
export function setChanges(
  { outcome }: Run,
  { changes, lineCounts, ignored }: Pick<Comparison, "changes" | "lineCounts" | "ignored">,
): void {
  const patchPath = join(outcome.dir, PATCH_FILE);
  outcome.patchPath = changes?.length && stat(patchPath) ? patchPath : null;
  Object.assign(outcome.record, { changes, lineCounts, ignored });
}

/** Makes the run's changes the net effect of those kept in `dirs`, one after the other. */
export async function foldChanges(run: Run, dirs: string[]): Promise<void> {
  if (run.outcome.record.changes) {
    setChanges(run, await foldRuns(dirs, run.outcome.dir, rootOf(run), run.job.context.env));
  }
}

/** The changes of the round so far, for a worker that takes over in the middle of it. */
export async function peekChanges(run: Run): Promise<Comparison["changes"]> {
  const baseline = await run.baseline;
  const earlier = run.outcome.record.changes;
  return baseline ? [...earlier ?? [], ...(await compare(baseline)).changes ?? []] : earlier;
}

/** Ends a round: what has changed since its baseline joins the outcome. */
export async function noteChanges(run: Run): Promise<void> {
  const { outcome, round } = run;
  const baseline = await run.baseline;
  run.baseline = undefined;
  // Only now is no git of ours at work, so whatever a version probe left behind can go.
  await run.containment.killStrays();
  if (!baseline) return;
  const { start, repo: { root } } = baseline;
  if (start) {
    const directories = start.status.ignored.filter((path) => directoryKind(path) === "dependency").map(
      plain,
    );
    run.installed ??= { root, directories, sinceMs: start.takenAtMs };
  }
  const comparison = await compare(baseline);
  release(baseline);
  if (run.repo) outcome.statusLines = comparison.statusLines;
  outcome.disturbed ||= comparison.disturbed;
  outcome.record.warnings.push(...comparison.warnings);
  addDiscarded(outcome.record, comparison.discarded);
  if (round === 1 || !comparison.changes) return setChanges(run, comparison);
  await foldChanges(run, [outcome.dir, baseline.scope.dir]);
  remove(baseline.scope.dir);
}

/**
 * Runs `action`, and gives what it did to the tree. That is kept out of the run's changes, except where it rewrote
 * a file among them, as a formatter does: the run must deliver, and undo, the bytes that were checked.
 */
export async function watchingTree<T>(
  run: Run,
  action: () => Promise<T>,
): Promise<{ result: T; written?: Comparison; rewritten: string[] }> {
  const dir = runFile(run.outcome.dir, "checks");
  const baseline = await baselineIn(run, dir);
  try {
    run.stage = await stageInPlace(run, "checks", baseline);
    const result = await action();
    const written = baseline && await compare(baseline);
    const own = new Set(run.outcome.record.changes?.map(({ path }) => path));
    const discarded = written?.discarded?.filter((path) => !own.has(path));
    const kept = hasSnapshot(dir) ? keepRewrites(dir, run.outcome.dir, rootOf(run), discarded) : [];
    if (kept.length) await foldChanges(run, [run.outcome.dir, dir]);
    addDiscarded(run.outcome.record, discarded);
    return { result, written, rewritten: kept.map(plain).filter((path) => own.has(path)) };
  } finally {
    if (baseline) release(baseline);
    remove(dir);
  }
}
