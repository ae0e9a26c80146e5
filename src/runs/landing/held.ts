// The ignored paths that a delivery holds back.
import { addDiscarded } from "../../engine/verdict/losses.ts";
import type { StoredRun } from "../../store/read.ts";
import type { Context } from "../../system/context.ts";
import { DelegateError } from "../../system/errors.ts";
import { remove } from "../../system/files.ts";
import { join } from "../../system/path.ts";
import { quote } from "../../system/text.ts";
import { isOfFile } from "../../workspace/edit.ts";
import type { GitPath } from "../../workspace/git/path.ts";
import { netEdits } from "../../workspace/snapshot/fold.ts";
import { readWholeSnapshot } from "../../workspace/snapshot/read.ts";
import { applyRun } from "../../workspace/snapshot/restore.ts";
import { moveSaved, type Saved, saveEdits } from "../../workspace/snapshot/save.ts";
import type { Change } from "../../workspace/types.ts";
import { holdsMask } from "../../engine/view/collect.ts";
import type { RestoreOptions } from "./types.ts";

/** Marks the ignored paths that `apply` left out as held back, so that `undo` leaves them alone. */
export async function markHeld(
  { dir, record }: StoredRun,
  tops: Set<GitPath>,
  { env }: Context,
): Promise<void> {
  const edits = readWholeSnapshot(dir).map((edit) =>
    tops.has(edit.ignored!) ? { ...edit, held: true } : edit
  );
  record.ignored = (await saveEdits(dir, record.repo ?? record.cwd, edits, env)).ignored;
}

/** Delivers held-back paths over what stands there, which the snapshot then keeps for `undo`. The caller has the lock. */
export async function deliverHeld(
  { dir, record }: StoredRun,
  chosen: Set<GitPath>,
  root: string,
  { cwd, env, dryRun }: RestoreOptions,
): Promise<Change[]> {
  const all = readWholeSnapshot(dir);
  const edits = all.filter(({ path, held }) => held && chosen.has(path));
  if (!edits.length) return [];
  const masked = edits.find(({ after }) => holdsMask(after));
  if (masked) {
    throw new DelegateError(
      `the run's ${quote(masked.path)} has masks in place of your values: copy what you want from ${
        masked.after!.file
      }`,
    );
  }
  const draft = join(dir, "only");
  let saved: Saved | undefined;
  try {
    const changes = await applyRun(dir, root, env, {
      cwd,
      dryRun,
      choose: ({ path, held }) => Boolean(held) && chosen.has(path),
      async beforeWriting(steps) {
        const rest = all.filter(({ path, held }) => !held || !chosen.has(path));
        const directories = edits.filter((edit) => !isOfFile(edit)).map((edit) => ({ ...edit, held: false }));
        saved = await saveEdits(
          draft,
          root,
          await netEdits([...rest, ...steps, ...directories], dir, env),
          env,
        );
      },
    });
    if (!saved) return changes;
    moveSaved(draft, dir);
    record.ignored = saved.ignored;
    // What they replaced is now in the snapshot alone.
    addDiscarded(record, changes.filter(({ kind }) => kind !== "added").map(({ path }) => path));
    return changes;
  } finally {
    remove(draft);
  }
}
