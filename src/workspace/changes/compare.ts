import { messageOf } from "../../system/errors.ts";
import { makePrivateDir, remove } from "../../system/files.ts";
import { join } from "../../system/path.ts";
import type { Baseline } from "./baseline.ts";
import { isCallerFile, shown, signCallerFiles } from "./caller_files.ts";
import type { Edit } from "./edits.ts";
import { MAX_FILE_BYTES } from "../file_state.ts";
import { plain } from "../git/path.ts";
import { type PatchedFile, writePatch } from "../snapshot/patch.ts";
import { isKept, writeSnapshot } from "../snapshot/write.ts";
import { endTree } from "./tree_end.ts";
import type { Change, Comparison } from "../types.ts";
import { differing, warnOf } from "./watched_files.ts";

/** The patch's name in the run's directory. */
export const PATCH_FILE = "changes.patch";

/** The name of the folder, in the run's directory, with the raw bytes of changed files. */
export const SNAPSHOT_DIR = "snapshot";

async function keep(
  { repo, scope }: Baseline,
  edits: Edit[],
  warnings: string[],
): Promise<Map<string, PatchedFile>> {
  if (!edits.length) return new Map();
  const folder = join(scope.dir, SNAPSHOT_DIR);
  try {
    const { files } = writeSnapshot(folder, repo.root, edits);
    warnings.push(
      ...warnOf(
        `changed but not in the patch (too large, unreadable or a repository; the limit is ${
          MAX_FILE_BYTES >> 20
        } MiB)`,
        files.filter((file) => !isKept(file)).map(({ path }) => path),
      ),
      ...warnOf(
        "the earlier bytes are known only as git stores them",
        files.filter(({ before }) => before?.inexact).map(({ path }) => path),
      ),
    );
    return await writePatch(join(scope.dir, PATCH_FILE), folder, files.filter(isKept));
  } catch (error) {
    warnings.push(`the patch could not be saved: ${messageOf(error)}`);
    return new Map();
  }
}

function toChange({ path, before, after }: Edit, from: string | undefined): Change {
  if (from) return { path: plain(path), kind: "renamed", from: plain(from) };
  return { path: plain(path), kind: !before ? "added" : after ? "modified" : "deleted" };
}

/** Edits as the caller sees them, with the renames and line counts that the patch found. */
export function listChanges(
  edits: Edit[],
  patched: Map<string, PatchedFile>,
): { changes: Change[]; lineCounts: Comparison["lineCounts"] } {
  const renamed = new Set(Array.from(patched.values(), ({ from }) => from));
  const listed = edits.filter(({ path }) => !renamed.has(path));
  return {
    changes: listed.map((edit) => toChange(edit, patched.get(edit.path)?.from)),
    lineCounts: listed.map(({ path }) => patched.get(path)?.lines ?? null),
  };
}

async function compareOrThrow(baseline: Baseline): Promise<Comparison> {
  const { repo: { root }, scope, start } = baseline;
  if (typeof start === "string") throw new Error(start);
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
  const patched = await keep(baseline, edits, warnings);
  return {
    ...listChanges(edits, patched),
    statusLines: end.statusLines,
    disturbed: edits.length > 0 || end.gitChanged || (end.uncertain ? null : false),
    warnings,
  };
}

/** What has changed since the baseline. Each call replaces the patch and the snapshot. It never throws. */
export function compare(baseline: Baseline): Promise<Comparison> {
  return compareOrThrow(baseline).catch((error) => ({
    changes: null,
    lineCounts: [],
    statusLines: null,
    disturbed: null,
    warnings: [`the changes are unknown: ${messageOf(error)}`],
  }));
}

/** Drops the copies of the files that were dirty at the start. Call it after the last `compare`. */
export function release(baseline: Baseline): void {
  baseline.scope.spool.close();
}
