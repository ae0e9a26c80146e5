// What a live run has done until now. It only reads the run's files.
import { collectEdits } from "../engine/view/collect.ts";
import { runFile } from "../store/files.ts";
import type { StoredRun } from "../store/read.ts";
import type { Context } from "../system/context.ts";
import { readJson } from "../system/files.ts";
import { join } from "../system/path.ts";
import { hasBackup, loadBackup } from "../workspace/changes/backup.ts";
import { Spool } from "../workspace/changes/spool.ts";
import { endTree } from "../workspace/changes/tree_end.ts";
import { type Edit, isChange } from "../workspace/edit.ts";
import { findUsableRepo } from "../workspace/git/repo.ts";
import { netEdits } from "../workspace/snapshot/fold.ts";
import { VIEW_FILE } from "../workspace/snapshot/names.ts";
import { readSnapshot } from "../workspace/snapshot/read.ts";
import { type Saved, saveEdits } from "../workspace/snapshot/save.ts";
import type { View } from "../workspace/view/types.ts";

async function editsOfTurn({ dir, record }: StoredRun, scratch: string, context: Context): Promise<Edit[]> {
  const view: View | undefined = readJson(join(runFile(dir, "view"), VIEW_FILE));
  if (view) {
    const { edits } = await collectEdits({ record, dir: scratch }, view, {
      repo: await findUsableRepo(view.origin, context.env),
    }, context);
    // The worker still writes to these files.
    return edits.map((edit) => ({ ...edit, after: edit.after && { ...edit.after, keep: "copy" } }));
  }
  const folder = [runFile(dir, "round"), dir].find(hasBackup);
  if (!folder) return [];
  const { start, scope } = loadBackup(folder, context.env);
  return (await endTree(start!, { ...scope, dir: scratch, spool: new Spool(scratch) })).edits;
}

/** Saves a live run's changes so far in `scratch`, as a finished run has them. */
export async function saveWorkSoFar(run: StoredRun, scratch: string, context: Context): Promise<Saved> {
  const { dir, record } = run;
  const edits = [...readSnapshot(dir), ...(await editsOfTurn(run, scratch, context)).filter(isChange)];
  return await saveEdits(
    scratch,
    record.repo ?? record.cwd,
    await netEdits(edits, scratch, context.env),
    context.env,
  );
}
