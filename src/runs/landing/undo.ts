// Takes a run's changes out of the checkout.
import type { StoredRun } from "../../store/read.ts";
import { lockRepo } from "../../store/repo_lock.ts";
import { saveRecord } from "../../store/write.ts";
import { DelegateError } from "../../system/errors.ts";
import { makeScratchDir } from "../../system/files.ts";
import { warnOf } from "../../system/text.ts";
import type { Edit } from "../../workspace/edit.ts";
import { unlessWorkspaceFails } from "../../workspace/errors.ts";
import { type GitPath, plain } from "../../workspace/git/path.ts";
import { findUsableRepo } from "../../workspace/git/repo.ts";
import { Commits } from "../../workspace/landing/commits.ts";
import { locateEdits } from "../../workspace/snapshot/presence.ts";
import { readSnapshot, readWholeSnapshot } from "../../workspace/snapshot/read.ts";
import { undoRun } from "../../workspace/snapshot/restore.ts";
import { removeAbandonedStaging } from "../../workspace/snapshot/staging_dir.ts";
import { findRun } from "../find.ts";
import { recoverLost } from "../recover.ts";
import { selectPaths } from "../select.ts";
import { checkoutOf } from "./presence.ts";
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

/** Left in the index, undone edits would go into the next commit. */
async function unstage(
  { dir, record }: StoredRun,
  edits: Edit[],
  root: string,
  { env }: RestoreOptions,
): Promise<string[]> {
  const repo = record.repo && await findUsableRepo(root, env);
  if (!repo) return [];
  using scratch = makeScratchDir(dir, "landing-");
  const paths = await unlessWorkspaceFails(new Commits(repo, scratch.path).unstage(edits));
  return warnOf("these were staged, and are unstaged too", paths?.map(plain) ?? []);
}

/** Refuses a run of which the files show nothing. */
async function checkPresent(run: StoredRun, root: string, options: RestoreOptions): Promise<void> {
  const { id, dir, record } = run;
  const { made, unmade, count } = await locateEdits(dir, root, options.env);
  if (made.length || record.applied && (unmade.length < count || !count || record.ignored.length)) return;
  if (!options.dryRun) noteLanding(run, { applied: false });
  throw new DelegateError(
    `the changes of run ${id} are not in the checkout, so nothing was undone: delegate apply ${id} brings them in`,
  );
}

/** Takes a run's changes out of the checkout, all or none. */
export async function undo(ref: string, options: RestoreOptions): Promise<Restored> {
  const found = await recoverLost(await findRun(ref, options), options);
  const { id, dir, record: { overlaps } } = found;
  if (!hasWork(found)) return { id, applied: false, changes: [], warnings: [] };
  if (overlaps.length) {
    throw new DelegateError(
      `run ${id} shared its tree with ${overlaps.join(", ")}, so their changes cannot be told apart: ` +
        `revert by hand from delegate diff ${id}, and use --worktree for runs that overlap`,
    );
  }
  const root = await checkoutOf(found, options);
  using _lock = await lockRepo(dir);
  removeAbandonedStaging(root);
  const run = reread(found);
  const { record } = run;
  const { cwd, env, only, skipUnsaved, dryRun } = options;
  if (!wasCutShort(run)) await checkPresent(run, root, options);
  const renames = renamesOf(run);
  const chosen = only?.length ? selectPaths(readWholeSnapshot(dir), renames, only, root, cwd) : undefined;
  const choose = ({ path }: Edit): boolean => chosen?.has(path) ?? true;
  const earlier = dryRun ? [] : await takeBackTurns(run, root, options);
  let leftOut = new Set<GitPath>();
  const changes = await whileRestoring(dryRun ? [] : [run], async () => {
    const written = await undoRun(dir, root, env, {
      ...{ cwd, skipUnsaved, dryRun, renames, choose },
      beforeWriting: (_, tops) => (leftOut = tops, Promise.resolve()),
    });
    if (dryRun) return written;
    for (const { dir, record } of includedRuns(run, options)) saveRecord(dir, { ...record, applied: false });
    noteLanding(run, { applied: false });
    return written;
  });
  const edits = readSnapshot(dir).filter(choose);
  const wasShared = record.view === "in_place" && !record.request?.worktree && !record.tasks &&
    !record.candidates;
  const warnings = [
    ...wasShared
      ? [
        "the run worked in place, where writers cannot be told apart: what others saved during it is undone too",
      ]
      : [],
    ...dryRun ? [] : await unstage(run, edits.filter(({ kept }) => kept), root, options),
    ...warnOfLeftOut(leftOut),
    ...warningsOn(run),
    ...warnOf(
      "restored as git stores them",
      edits.filter(({ before }) => before?.inexact).map(({ path }) => plain(path)),
    ),
  ];
  return { id, applied: record.applied, changes: [...earlier, ...changes], warnings };
}
