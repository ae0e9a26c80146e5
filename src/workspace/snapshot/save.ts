import type { Env } from "../../system/context.ts";
import { listNames, makePrivateDir, makeScratchDir, stat } from "../../system/files.ts";
import { isWindows, join } from "../../system/path.ts";
import { warnOf } from "../../system/text.ts";
import { type Edit, isChange, type Version } from "../edit.ts";
import { MAX_FILE_BYTES } from "../file_state.ts";
import { byPath } from "../git/path.ts";
import type { Change, Comparison } from "../types.ts";
import { listChanges, listIgnored } from "./list_changes.ts";
import { PATCH_FILE, SNAPSHOT_DIR } from "./names.ts";
import { writePatch } from "./patch.ts";
import { isKept, type StoredVersion, writeSnapshot } from "./write.ts";

/** Edits as a record lists them, and what their patch lacks. */
export interface Saved extends Pick<Comparison, "lineCounts" | "ignored" | "warnings"> {
  changes: Change[];
}

/** Whether a snapshot has both sides of an edit, and neither is too large for a patch. */
export function fitsPatch(
  { kept, before, after }: { kept: boolean; before?: Pick<Version, "file">; after?: Pick<Version, "file"> },
): boolean {
  return kept &&
    [before, after].every((side) => !side?.file || Deno.statSync(side.file).size <= MAX_FILE_BYTES);
}

/** Makes the snapshot and the patch in `from` those of `dir`. What `dir` had goes to `from`. */
export function moveSaved(from: string, dir: string): void {
  for (const name of [SNAPSHOT_DIR, PATCH_FILE]) {
    if (stat(join(dir, name))) Deno.renameSync(join(dir, name), join(from, `old-${name}`));
    if (stat(join(from, name))) Deno.renameSync(join(from, name), join(dir, name));
  }
}

/** Replaces the snapshot and the patch of `dir` by those of `edits`, which may come from the old snapshot. */
export async function saveEdits(dir: string, root: string, edits: Edit[], env: Env): Promise<Saved> {
  makePrivateDir(dir);
  using draft = makeScratchDir(dir, "draft-");
  const folder = join(draft.path, SNAPSHOT_DIR);
  const sorted = edits.toSorted(byPath);
  const files = edits.length ? writeSnapshot(folder, root, sorted).files.filter(isChange) : [];
  const inFolder = (side: StoredVersion | null): Pick<Version, "file"> => ({
    file: side?.file ? join(folder, side.file) : undefined,
  });
  const { true: fitting, false: others = [] } = Object.groupBy(
    files,
    (edit) =>
      String(fitsPatch({ kept: isKept(edit), before: inFolder(edit.before), after: inFolder(edit.after) })),
  );
  const patched = fitting ? await writePatch(join(draft.path, PATCH_FILE), folder, fitting, env) : new Map();
  moveSaved(draft.path, dir);
  // Only now: a linked file shares its mode with the view, which is read again if we die before this.
  const kept = join(dir, SNAPSHOT_DIR);
  for (const name of isWindows ? [] : listNames(kept)) Deno.chmodSync(join(kept, name), 0o600);
  const warnings = [
    ...warnOf(
      `changed but not in the patch (too large, unreadable or a repository; the limit is ${
        MAX_FILE_BYTES >> 20
      } MiB)`,
      others.map(({ path }) => path),
    ),
    ...warnOf(
      "the earlier bytes are known only as git stores them",
      files.filter(({ before }) => before?.inexact).map(({ path }) => path),
    ),
  ];
  return { ...listChanges(sorted, patched), ignored: listIgnored(sorted), warnings };
}
