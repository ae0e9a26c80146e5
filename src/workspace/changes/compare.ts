import { makePrivateDir, remove } from "../../system/files.ts";
import { join } from "../../system/path.ts";
import { warnOf } from "../../system/text.ts";
import type { Edit } from "../edit.ts";
import { failureReason } from "../errors.ts";
import { plain } from "../git/path.ts";
import { listChanges, listIgnored } from "../snapshot/list_changes.ts";
import { PATCH_FILE, SNAPSHOT_DIR } from "../snapshot/names.ts";
import { type Saved, saveEdits } from "../snapshot/save.ts";
import type { Comparison } from "../types.ts";
import { differing } from "../watched_files.ts";
import type { Baseline } from "./baseline.ts";
import { isCallerFile, shown, signCallerFiles } from "./caller_files.ts";
import { endTree } from "./tree_end.ts";
import type { TreeStart } from "./tree_start.ts";

/** Writes the snapshot and the patch. If the disk refuses, the edits are still listed. */
async function save({ repo, scope }: Baseline, edits: Edit[]): Promise<Saved> {
  try {
    return await saveEdits(scope.dir, repo.root, edits, repo.env);
  } catch (error) {
    const warnings = [`the patch could not be saved: ${failureReason(error)}`];
    return { ...listChanges(edits, new Map()), ignored: listIgnored(edits), warnings };
  }
}

async function compareWith(start: TreeStart, baseline: Baseline): Promise<Comparison> {
  const { repo: { root }, scope } = baseline;
  // The worker may have removed a run directory that lies in the repository.
  makePrivateDir(scope.dir);
  for (const name of [PATCH_FILE, SNAPSHOT_DIR]) remove(join(scope.dir, name));
  const end = await endTree(start, scope);
  const edits = end.edits.sort((a, b) => a.path < b.path ? -1 : 1);
  const callerFiles = signCallerFiles(root, end.ignored, baseline.watch, baseline.exempt);
  const newFiles = end.newlyIgnored.filter((path) => !path.endsWith("/"));
  const willRun = new Set([
    ...[...edits.map(({ path }) => path), ...end.changedIgnored, ...newFiles].filter(isCallerFile).map(plain),
    ...differing(baseline.callerFiles, callerFiles).map((path) => shown(root, path)),
  ]);
  const warnings = [
    ...end.warnings,
    ...warnOf("changed files will run with the caller's rights", [...willRun]),
    ...warnOf(
      "ignored files changed, and are not in the patch",
      end.changedIgnored.map(plain).filter((path) => !willRun.has(path)),
    ),
  ];
  const saved = await save(baseline, edits);
  warnings.push(...saved.warnings);
  return {
    ...saved,
    statusLines: end.statusLines,
    disturbed: edits.length > 0 || end.gitChanged || (end.uncertain ? null : false),
    warnings,
  };
}

/**
 * What has changed since the baseline. Each call replaces the patch and the snapshot.
 * If git or the disk fails, the changes are null and a warning says why.
 */
export async function compare(baseline: Baseline): Promise<Comparison> {
  const { start } = baseline;
  const result = typeof start === "string" ? start : await compareWith(start, baseline).catch(failureReason);
  if (typeof result !== "string") return result;
  const warnings = [`the changes are unknown: ${result}`];
  return { changes: null, lineCounts: [], ignored: [], statusLines: null, disturbed: null, warnings };
}

/** Drops the copies of the files that were dirty at the start. Call it after the last `compare`. */
export function release(baseline: Baseline): void {
  baseline.scope.spool.close();
}
