import { makePrivateDir, remove, stat } from "../system/files.ts";
import { join } from "../system/path.ts";
import { listChanges, PATCH_FILE, SNAPSHOT_DIR } from "./compare.ts";
import { type Edit, sameBytes } from "./edits.ts";
import type { GitPath } from "./git_path.ts";
import { writePatch } from "./patch.ts";
import { readSnapshot } from "./read_snapshot.ts";
import { isKept, writeSnapshot } from "./snapshot.ts";
import type { Change, Comparison } from "./types.ts";

function isNoOp({ before, after }: Edit): boolean {
  if (!before || !after) return before === after;
  return before.mode === after.mode && sameBytes(before.read(), after.read());
}

/**
 * Writes the net effect of consecutive runs, oldest first, as the snapshot and the patch of `outDir`, which may be
 * one of `runDirs`. A directory with no snapshot counts as a run that changed nothing.
 */
export async function foldRuns(
  runDirs: string[],
  outDir: string,
  root: string,
): Promise<{ changes: Change[]; lineCounts: Comparison["lineCounts"] }> {
  const net = new Map<GitPath, Edit>();
  for (const edit of runDirs.flatMap(readSnapshot)) {
    net.set(edit.path, { path: edit.path, before: (net.get(edit.path) ?? edit).before, after: edit.after });
  }
  const edits = [...net.values()].filter((edit) => !isNoOp(edit)).sort((a, b) => a.path < b.path ? -1 : 1);
  makePrivateDir(outDir);
  const draft = Deno.makeTempDirSync({ dir: outDir, prefix: "fold-" });
  try {
    const folder = join(draft, SNAPSHOT_DIR);
    const patched = edits.length
      ? await writePatch(
        join(draft, PATCH_FILE),
        folder,
        writeSnapshot(folder, root, edits).files.filter(isKept),
      )
      : new Map();
    for (const name of [SNAPSHOT_DIR, PATCH_FILE]) {
      if (stat(join(outDir, name))) Deno.renameSync(join(outDir, name), join(draft, `old-${name}`));
      if (stat(join(draft, name))) Deno.renameSync(join(draft, name), join(outDir, name));
    }
    return listChanges(edits, patched);
  } finally {
    remove(draft);
  }
}
