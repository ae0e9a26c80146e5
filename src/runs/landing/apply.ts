// Puts runs' changes into the checkout, a commit or a new branch.
import { runFile } from "../../store/files.ts";
import type { StoredRun } from "../../store/read.ts";
import { failedOf } from "../../store/record.ts";
import { lockRepo } from "../../store/repo_lock.ts";
import { DelegateError } from "../../system/errors.ts";
import { makeScratchDir, stat } from "../../system/files.ts";
import { warnOf } from "../../system/text.ts";
import { directoryKind, isManifest } from "../../workspace/directory_kinds.ts";
import { failureReason } from "../../workspace/errors.ts";
import { type GitPath, plain, toGitPath } from "../../workspace/git/path.ts";
import { findRepo } from "../../workspace/git/repo.ts";
import { Commits } from "../../workspace/landing/commits.ts";
import { netEdits } from "../../workspace/snapshot/fold.ts";
import { locateEdits } from "../../workspace/snapshot/presence.ts";
import { readWholeSnapshot, type SavedEdit } from "../../workspace/snapshot/read.ts";
import { Conflict, editsToApply, restoreEdits } from "../../workspace/snapshot/restore.ts";
import { removeAbandonedStaging } from "../../workspace/snapshot/staging_dir.ts";
import { removeTree } from "../../workspace/worktree/remove_tree.ts";
import { findRun } from "../find.ts";
import { recoverLost } from "../recover.ts";
import { selectPaths } from "../select.ts";
import { removeUnlessNeeded, runsInWorktree } from "../worktree_removal.ts";
import { checkHooks, stageRuns } from "./drafts.ts";
import { deliverHeld, markHeld } from "./held.ts";
import { checkoutOf, isInCheckout } from "./presence.ts";
import {
  hasWork,
  includedRuns,
  noteLanding,
  renamesOf,
  reread,
  takeBackTurns,
  warningsOn,
  warnOfLeftOut,
  wasCutShort,
  whileRestoring,
} from "./shared.ts";
import type { Restored, RestoreOptions } from "./types.ts";

/** How to apply. */
export interface ApplyOptions extends RestoreOptions {
  /** Write lines that conflict between markers, instead of refusing. */
  markers?: boolean;
  /** Also commit each run's lines, and nothing else. */
  commit?: boolean;
  /** Commit them on this new branch, and leave the checkout alone. */
  branch?: string;
}

/** The runs to land, and where. */
interface Landing extends ApplyOptions {
  runs: StoredRun[];
  root: string;
  scratch: string;
  chosen?: Set<GitPath>;
}

type Outcome = Pick<Restored, "changes" | "warnings"> & Partial<Restored>;

function checkOptions({ markers, commit, branch }: ApplyOptions): void {
  const given = Object.entries({ "--markers": markers, "--commit": commit, "--branch": branch }).filter((
    [, value],
  ) => value);
  if (given.length > 1) {
    throw new DelegateError(`${given[0][0]} and ${given[1][0]} are mutually exclusive: pass only one`);
  }
}

/** What the caller may have missed of a run that it is landing. */
function cautionsOn({ id, record: { status, checks, changes, ignored } }: StoredRun): string[] {
  const failed = failedOf(checks).map(({ command }) => command);
  const hasPackages = ignored.some(({ path, delivered }) =>
    delivered && directoryKind(path) === "dependency"
  );
  return [
    ...warnOf(`the checks of run ${id} failed`, failed),
    ...failed.length || status === "completed" ? [] : [`run ${id} is ${status}, not completed`],
    ...warnOf(
      "the dependencies may have changed, so install them",
      hasPackages ? [] : changes!.map(({ path }) => path).filter(isManifest),
    ),
  ];
}

/** The edits of all the runs together. */
async function combinedEdits(
  runs: StoredRun[],
  { root, scratch, chosen, ...context }: Landing,
): Promise<SavedEdit[]> {
  const isChosen = ({ path }: SavedEdit): boolean => chosen?.has(path) ?? true;
  const each = runs.map((run) =>
    editsToApply(run.dir, root, { over: includedRuns(run, context)[0]?.dir }).filter(isChosen)
  );
  if (each.length === 1) return each[0];
  const conflicts: GitPath[] = [];
  const edits = await netEdits(each.flat(), scratch, context.env, conflicts);
  if (conflicts.length) {
    throw new Conflict(
      "these runs conflict with each other",
      conflicts,
      "apply them one by one, with --markers",
    );
  }
  return edits;
}

async function writeRuns(runs: StoredRun[], landing: Landing): Promise<Outcome> {
  const { root, scratch, chosen, cwd, env, skipUnsaved, dryRun } = landing;
  const marked: GitPath[] = [];
  let leftOut = new Set<GitPath>();
  for (const run of dryRun ? [] : runs) await takeBackTurns(run, root, landing);
  const edits = await combinedEdits(runs, landing);
  const changes = await whileRestoring(dryRun ? [] : runs, async () => {
    const written = await restoreEdits(scratch, root, edits, env, {
      ...{ cwd, skipUnsaved, dryRun, renames: runs.flatMap(renamesOf) },
      marked: landing.markers ? marked : undefined,
      beforeWriting: (_, tops) => (leftOut = tops, Promise.resolve()),
    });
    for (const run of runs) {
      if (chosen) written.push(...await deliverHeld(run, chosen, root, landing));
      if (dryRun) continue;
      if (leftOut.size) await markHeld(run, leftOut, landing);
      const found = chosen && await locateEdits(run.dir, root, env);
      noteLanding(run, { applied: !found || !found.unmade.length });
    }
    return written;
  });
  const warnings = [...runs.flatMap(warningsOn), ...warnOfLeftOut(leftOut)];
  return { changes, warnings, ...marked.length && { conflicts: marked.map(plain) } };
}

async function toCheckout(landing: Landing): Promise<Outcome> {
  const { runs, root, chosen, commit } = landing;
  const missing: StoredRun[] = [];
  for (const run of runs) {
    if (chosen || wasCutShort(run) || !run.record.applied || !await isInCheckout(run, root, landing)) {
      missing.push(run);
    }
  }
  if (missing.length) return await writeRuns(missing, landing);
  if (commit) return { changes: [], warnings: [] };
  const { id } = runs.at(-1)!;
  throw new DelegateError(
    `the changes of run ${id} are in the checkout already: delegate undo ${id} takes them back`,
  );
}

async function toCommits(landing: Landing): Promise<Outcome> {
  const { runs, root, scratch, chosen, branch, dryRun, env } = landing;
  const repo = runs[0].record.repo && await findRepo(root, env);
  if (!repo) throw new DelegateError("a commit needs a git repository: use plain apply");
  const commits = new Commits(repo, scratch);
  await (branch ? commits.checkBranchName(branch) : checkHooks(runs, repo));
  const staged = await stageRuns(commits, runs, Boolean(branch), chosen);
  if (branch) {
    const made = dryRun ? [] : await commits.branch(branch, staged);
    for (const run of dryRun || chosen ? [] : runs) noteLanding(run, { branch });
    const changes = runs.flatMap(({ record }) => record.changes!).filter(({ path }) =>
      chosen?.has(toGitPath(path)) ?? true
    );
    return { changes, warnings: [], commits: made, branch };
  }
  await commits.checkCommittable(staged);
  const written = await toCheckout(landing);
  const made = dryRun ? [] : await commits.commit(staged).catch((error) => {
    if (error instanceof Conflict) throw error;
    throw new DelegateError(
      `${failureReason(error)}. The changes are in the checkout, uncommitted`,
      "unavailable",
    );
  });
  return { ...written, commits: made };
}

/** Removes a landed run's worktree. Gives its path if it has to stay, and adds the reason to `warnings`. */
async function releaseWorktree(
  { dir, record }: StoredRun,
  warnings: string[],
  options: ApplyOptions,
): Promise<string | null> {
  const { worktree } = record;
  const reason = worktree && stat(worktree) &&
    await removeUnlessNeeded(runsInWorktree(record, options), options.env);
  if (reason) warnings.push(`kept the worktree ${worktree}, as ${reason}`);
  else removeTree(runFile(dir, "layer"));
  return reason ? worktree : null;
}

/**
 * Puts the changes of one run or several into the checkout, all or none, and removes their worktrees unless those
 * hold other work. It never pushes.
 * @throws {DelegateError} of the kind `conflict` if other edits are in the way.
 */
export async function apply(refs: string | string[], options: ApplyOptions): Promise<Restored> {
  checkOptions(options);
  const found = new Map<string, StoredRun>();
  for (const ref of refs.length ? [refs].flat() : [""]) {
    const run = await recoverLost(await findRun(ref, options), options);
    found.set(run.id, run);
  }
  const named = [...found.values()];
  named.forEach(hasWork);
  const [root, other] = new Set(await Promise.all(named.map((run) => checkoutOf(run, options))));
  if (other) throw new DelegateError("these runs are of several repositories: apply them one by one");
  using _lock = await lockRepo(named[0].dir);
  removeAbandonedStaging(root);
  const all = named.map(reread);
  const runs = all.filter(hasWork);
  using scratch = makeScratchDir(all[0].dir, "landing-");
  const { only, cwd, dryRun } = options;
  const chosen = only?.length
    ? selectPaths(runs.flatMap(({ dir }) => readWholeSnapshot(dir)), runs.flatMap(renamesOf), only, root, cwd)
    : undefined;
  const landing = { ...options, runs, root, scratch: scratch.path, chosen };
  const outcome = !runs.length
    ? { changes: [], warnings: [] }
    : await (options.commit || options.branch ? toCommits : toCheckout)(landing);
  const warnings = [...outcome.warnings, ...runs.flatMap(cautionsOn)];
  let worktree = null;
  for (const run of dryRun || chosen ? [] : all) {
    worktree = await releaseWorktree(run, warnings, options) ?? worktree;
  }
  const { id, record } = all.at(-1)!;
  return {
    id,
    applied: record.applied || !runs.length,
    ...outcome,
    warnings,
    worktree: dryRun || chosen ? record.worktree : worktree,
  };
}
