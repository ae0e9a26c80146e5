import type { Env } from "../../system/context.ts";
import { makePrivateDir, remove, stat } from "../../system/files.ts";
import { join } from "../../system/path.ts";
import { type Edit, sameBytes } from "../edit.ts";
import type { GitPath } from "../git/path.ts";
import type { Change, Comparison } from "../types.ts";
import { listChanges } from "./list_changes.ts";
import { PATCH_FILE, SNAPSHOT_DIR } from "./names.ts";
import { writePatch } from "./patch.ts";
import { readSnapshot } from "./read.ts";
import { resolveEdit } from "./restore_plan.ts";
import { isKept, writeSnapshot } from "./write.ts";

function isNoOp({ before, after }: Edit): boolean {
  if (!before || !after) return before === after;
  return before.mode === after.mode && sameBytes(before.read(), after.read());
}

async function netEdits(runDirs: string[], stage: string, env: Env): Promise<Edit[]> {
  const net = new Map<GitPath, Edit>();
  for (const edit of runDirs.flatMap(readSnapshot)) {
    const earlier = net.get(edit.path);
    // What a check wrote to the file in between is left out, unless the later edit builds on it.
    const replayed = earlier && await resolveEdit(stage, earlier.after, edit, env);
    net.set(edit.path, { path: edit.path, before: (earlier ?? edit).before, after: replayed ?? edit.after });
  }
  return [...net.values()].filter((edit) => !isNoOp(edit)).sort((a, b) => a.path < b.path ? -1 : 1);
}

/**
 * Writes the net effect of consecutive runs, oldest first, as the snapshot and the patch of `outDir`, which may be
 * one of `runDirs`. A directory with no snapshot counts as a run that changed nothing.
 */
export async function foldRuns(
  runDirs: string[],
  outDir: string,
  root: string,
  env: Env,
): Promise<{ changes: Change[]; lineCounts: Comparison["lineCounts"] }> {
  makePrivateDir(outDir);
  const draft = Deno.makeTempDirSync({ dir: outDir, prefix: "fold-" });
  try {
    const edits = await netEdits(runDirs, draft, env);
    const folder = join(draft, SNAPSHOT_DIR);
    const patched = edits.length
      ? await writePatch(
        join(draft, PATCH_FILE),
        folder,
        writeSnapshot(folder, root, edits).files.filter(isKept),
        env,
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

/**
 * Cuts the snapshot in `laterDir` down to its rewrites of the files that `runDir` changed, and gives their paths.
 * One that takes the run's work out of a file is no rewrite: folded in, it would lose the only copy of that work.
 */
export function keepRewrites(laterDir: string, runDir: string, root: string): GitPath[] {
  const own = new Map(readSnapshot(runDir).map((edit) => [edit.path, edit]));
  const rewrites = readSnapshot(laterDir).filter(({ path, after, kept }) => {
    const edit = own.get(path);
    return kept && after && edit?.after && !isNoOp({ ...edit, after });
  });
  const draft = join(laterDir, "rewrites");
  writeSnapshot(draft, root, rewrites);
  remove(join(laterDir, SNAPSHOT_DIR));
  Deno.renameSync(draft, join(laterDir, SNAPSHOT_DIR));
  return rewrites.map(({ path }) => path);
}
