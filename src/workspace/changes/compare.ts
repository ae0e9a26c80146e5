import { makePrivateDir, remove } from "../../system/files.ts";
import { join } from "../../system/path.ts";
import { warnOf } from "../../system/text.ts";
import { runsByItself } from "../directory_kinds.ts";
import { type Edit, isChange } from "../edit.ts";
import { failureReason } from "../errors.ts";
import { byPath, plain } from "../git/path.ts";
import { listChanges, listIgnored } from "../snapshot/list_changes.ts";
import { BACKUP_DIR, PATCH_FILE, SNAPSHOT_DIR } from "../snapshot/names.ts";
import { type Saved, saveEdits } from "../snapshot/save.ts";
import type { Comparison } from "../types.ts";
import { differing } from "../watched_files.ts";
import type { Baseline } from "./baseline.ts";
import { isCallerFile, shown, signCallerFiles } from "./caller_files.ts";
import { discardedPaths } from "./discarded.ts";
import { holdBackFrom } from "./hold.ts";
import { withoutLaterEdits } from "./later_edits.ts";
import { endTree } from "./tree_end.ts";
import type { TreeStart } from "./tree_start.ts";

/** Writes the snapshot and the patch. If the disk refuses, the edits are still listed. */
async function save(baseline: Baseline, edits: Edit[]): Promise<Saved> {
  const { repo, scope } = baseline;
  try {
    const saved = await saveEdits(scope.dir, repo.root, edits, repo.env);
    baseline.isNeeded = false;
    return saved;
  } catch (error) {
    const warnings = [`the patch could not be saved: ${failureReason(error)}`];
    return { ...listChanges(edits, new Map()), ignored: listIgnored(edits), warnings };
  }
}

async function compareWith(start: TreeStart, baseline: Baseline, untilMs?: number): Promise<Comparison> {
  const { repo: { root }, scope } = baseline;
  baseline.isNeeded = true;
  // The worker may have removed a run directory that lies in the repository.
  makePrivateDir(scope.dir);
  for (const name of [PATCH_FILE, SNAPSHOT_DIR]) remove(join(scope.dir, name));
  const end = await endTree(start, scope);
  end.edits.sort(byPath);
  const { edits: found, warnings: leftOut = [] } = untilMs
    ? withoutLaterEdits(start, end.edits, untilMs, scope.dir)
    : { edits: end.edits };
  const edits = baseline.checkout ? holdBackFrom(baseline.checkout, found) : found;
  const meant = edits.filter(({ held }) => !held);
  // What a worktree loses of its clones, the checkout still has.
  const gone = baseline.checkout ? [] : end.gone;
  const callerFiles = signCallerFiles(root, end.ignored, baseline.watch, baseline.exempt);
  const newFiles = end.newlyIgnored.filter((path) => !path.endsWith("/"));
  const willRun = new Set([
    ...[...edits.map(({ path }) => path), ...end.changedIgnored, ...newFiles].filter(isCallerFile).map(plain),
    ...meant.filter(({ path, after, ignored }) => ignored && after && runsByItself(path)).map(({ path }) =>
      plain(path)
    ),
    ...differing(baseline.callerFiles, callerFiles).map((path) => shown(root, path)),
  ]);
  const warnings = [
    ...end.warnings,
    ...warnOf("changed files will run with the caller's rights", [...willRun]),
    ...warnOf(
      "ignored files changed, and are not in the patch",
      scope.backsUp ? [] : end.changedIgnored.map(plain).filter((path) => !willRun.has(path)),
    ),
    ...warnOf("ignored paths that undo cannot bring back were deleted or overwritten", gone.map(plain)),
    ...leftOut,
  ];
  const discarded = scope.backsUp ? (await discardedPaths(start, meant)).map(plain) : [];
  const saved = await save(baseline, edits);
  const deleted = gone.filter((path) => path.endsWith("/")).map(plain);
  saved.ignored.push(...deleted.map((path) => ({ path, kind: "deleted" as const, delivered: true })));
  warnings.push(...saved.warnings);
  return {
    ...saved,
    statusLines: end.statusLines,
    discarded,
    disturbed: edits.some(isChange) || end.gitChanged || (end.uncertain ? null : false),
    warnings,
  };
}

/**
 * What has changed since the baseline, but for files written after `untilMs`. Each call replaces the patch and
 * the snapshot. If git or the disk fails, the changes are null and a warning says why.
 */
export async function compare(baseline: Baseline, untilMs?: number): Promise<Comparison> {
  const { start } = baseline;
  const result = start ? await compareWith(start, baseline, untilMs).catch(failureReason) : baseline.fault!;
  if (typeof result !== "string") return result;
  const warnings = [`the changes are unknown: ${result}`];
  return { changes: null, lineCounts: [], ignored: [], statusLines: null, disturbed: null, warnings };
}

/** Drops the copies from the start, but not a backup that is still needed. Call it after the last `compare`. */
export function release({ scope, isNeeded }: Baseline): void {
  scope.spool.close();
  if (scope.backsUp && !isNeeded) remove(join(scope.dir, BACKUP_DIR));
}
