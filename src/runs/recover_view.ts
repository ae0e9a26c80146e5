// Saves the work in the view of a run that died, for `apply`.
import { foldersInView, removePlaceholders } from "../engine/placeholders.ts";
import { collectEdits } from "../engine/view/collect.ts";
import { runFile } from "../store/files.ts";
import type { StoredRun } from "../store/read.ts";
import type { Context } from "../system/context.ts";
import { readJson, remove, stat } from "../system/files.ts";
import { join } from "../system/path.ts";
import { isChange } from "../workspace/edit.ts";
import { findUsableRepo } from "../workspace/git/repo.ts";
import { SNAPSHOT_DIR, VIEW_FILE } from "../workspace/snapshot/names.ts";
import { hasSnapshot, readWholeSnapshot } from "../workspace/snapshot/read.ts";
import { applyRun, Conflict } from "../workspace/snapshot/restore.ts";
import { saveEdits } from "../workspace/snapshot/save.ts";
import { writeSnapshot } from "../workspace/snapshot/write.ts";
import type { View } from "../workspace/view/types.ts";

/** Leaves a snapshot in the view's folder of what was never delivered, and notes that in the record. */
export async function saveOpenView(run: StoredRun, context: Context): Promise<void> {
  const { dir, record } = run;
  const folder = runFile(dir, "view");
  const view: View | undefined = readJson(join(folder, VIEW_FILE));
  // A batch's base is gone with the batch, which does the task again.
  if (view && !hasSnapshot(folder) && stat(view.origin)) {
    removePlaceholders(foldersInView(view, record.cwd), dir);
    const { edits } = await collectEdits(
      run,
      view,
      { repo: await findUsableRepo(view.origin, context.env) },
      context,
    );
    await saveEdits(folder, view.root, edits, context.env);
    remove(join(folder, VIEW_FILE));
  }
  if (!hasSnapshot(folder)) return;
  if (record.worktree && stat(record.worktree)) {
    // A follow-up goes on in the worktree. If the user has edited it since, the snapshot still has the work.
    await applyRun(folder, record.worktree, context.env, { choose: isChange })
      .catch((error) => {
        if (!(error instanceof Conflict)) throw error;
      });
  }
  const earlier = runFile(dir, "delivered");
  if (record.applied && hasSnapshot(dir) && !hasSnapshot(earlier)) {
    writeSnapshot(join(earlier, SNAPSHOT_DIR), record.repo ?? record.cwd, readWholeSnapshot(dir));
  }
  record.applied = false;
}
