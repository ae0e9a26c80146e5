// The ignored paths that a delivery holds back.
import type { StoredRun } from "../store/read.ts";
import type { Context } from "../system/context.ts";
import { DelegateError } from "../system/errors.ts";
import { remove } from "../system/files.ts";
import { join, relative, resolve } from "../system/path.ts";
import { quote } from "../system/text.ts";
import { type Edit, isOfFile } from "../workspace/edit.ts";
import { type GitPath, toGitPath } from "../workspace/git/path.ts";
import { netEdits } from "../workspace/snapshot/fold.ts";
import { readWholeSnapshot } from "../workspace/snapshot/read.ts";
import { applyRun } from "../workspace/snapshot/restore.ts";
import { moveSaved, type Saved, saveEdits } from "../workspace/snapshot/save.ts";
import type { Change } from "../workspace/types.ts";
import { holdsMask } from "../engine/view/collect.ts";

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

/** The held edits at or below a path, which is taken from the caller's directory, or else as the run lists it. */
function heldAt(held: Edit[], named: string, root: string, cwd: string): Edit[] {
  for (const from of [cwd, root]) {
    const path = toGitPath(relative(root, resolve(Deno.realPathSync(from), named)));
    const found = held.filter((edit) => `${edit.path}/`.startsWith(`${path}/`));
    if (found.length) return found;
  }
  throw new DelegateError(
    `the run holds nothing back at ${quote(named)}: name one of its ignored paths that was not delivered`,
  );
}

/** Delivers held-back paths over what stands there, which the snapshot then keeps for `undo`. The caller has the lock. */
export async function deliverHeld(
  { dir, record }: StoredRun,
  paths: string[],
  { cwd, env }: Context,
): Promise<Change[]> {
  const root = record.repo ?? record.cwd;
  const all = readWholeSnapshot(dir);
  const edits = paths.flatMap((path) => heldAt(all.filter(({ held }) => held), path, root, cwd));
  const masked = edits.find(({ after }) => holdsMask(after));
  if (masked) {
    throw new DelegateError(
      `the run's ${quote(masked.path)} has masks in place of your values: copy what you want from ${
        masked.after!.file
      }`,
    );
  }
  const chosen = new Set(edits.map(({ path }) => path));
  const draft = join(dir, "only");
  let saved: Saved | undefined;
  try {
    const changes = await applyRun(dir, root, env, {
      cwd,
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
    moveSaved(draft, dir);
    record.ignored = saved!.ignored;
    return changes;
  } finally {
    remove(draft);
  }
}
