import type { Env } from "../../system/context.ts";
import { makePrivateDir, makeScratchDir, remove } from "../../system/files.ts";
import { join } from "../../system/path.ts";
import { type Edit, isNoOp } from "../edit.ts";
import { type GitPath, plain } from "../git/path.ts";
import { SNAPSHOT_DIR } from "./names.ts";
import { readWholeSnapshot } from "./read.ts";
import { resolveEdit } from "./restore_plan.ts";
import { type Saved, saveEdits } from "./save.ts";
import { writeSnapshot } from "./write.ts";

/** The net effect of edits, oldest first. `scratch` is a directory for merges. Where two conflict, the later one wins. */
export async function netEdits<E extends Edit>(
  edits: E[],
  scratch: string,
  env: Env,
  conflicts: GitPath[] = [],
): Promise<E[]> {
  const net = new Map<GitPath, E>();
  // What was held back never reached the tree, so nothing builds on it.
  const held = new Map<GitPath, E>();
  for (const edit of edits) {
    held.delete(edit.path);
    const earlier = net.get(edit.path);
    if (edit.held) held.set(edit.path, edit);
    else {
      // What a check wrote to the file in between is left out, unless the later edit builds on it.
      const replayed = earlier && await resolveEdit(scratch, earlier.after, edit, env);
      if (replayed === null && !edit.ignored) conflicts.push(edit.path);
      net.set(edit.path, { ...edit, before: (earlier ?? edit).before, after: replayed ?? edit.after });
    }
  }
  return [...net.values().filter((edit) => !isNoOp(edit)), ...held.values()];
}

/**
 * Writes the net effect of consecutive runs, oldest first, as the snapshot and the patch of `outDir`, which may be
 * one of `runDirs`. A directory with no snapshot counts as a run that changed nothing.
 */
export async function foldRuns(runDirs: string[], outDir: string, root: string, env: Env): Promise<Saved> {
  makePrivateDir(outDir);
  using scratch = makeScratchDir(outDir, "fold-");
  return await saveEdits(
    outDir,
    root,
    await netEdits(runDirs.flatMap(readWholeSnapshot), scratch.path, env),
    env,
  );
}

/**
 * Cuts the snapshot in `laterDir` down to its rewrites of the files that `runDir` changed, and gives their paths.
 * One that takes the run's work out of a file is no rewrite: folded in, it would lose the only copy of that work.
 * Edits at the `discarded` paths stay too, if the run left those alone: they have the only copy of the user's work.
 */
export function keepRewrites(
  laterDir: string,
  runDir: string,
  root: string,
  discarded: string[] = [],
): GitPath[] {
  const own = new Map(readWholeSnapshot(runDir).map((edit) => [edit.path, edit]));
  const losses = new Set(discarded);
  const rewrites = readWholeSnapshot(laterDir).filter(({ path, after, kept, ignored }) => {
    const edit = own.get(path);
    if (!edit) return losses.has(plain(ignored ?? path));
    return kept && after && edit.after && !isNoOp({ ...edit, after });
  });
  const draft = join(laterDir, "rewrites");
  writeSnapshot(draft, root, rewrites);
  remove(join(laterDir, SNAPSHOT_DIR));
  Deno.renameSync(draft, join(laterDir, SNAPSHOT_DIR));
  return rewrites.map(({ path }) => path);
}
