import { type Edit, isChange } from "../edit.ts";
import { plain } from "../git/path.ts";
import type { Change, Comparison, IgnoredChange } from "../types.ts";
import type { PatchedFile } from "./patch.ts";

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
  const listed = edits.filter((edit) => isChange(edit) && !renamed.has(edit.path));
  return {
    changes: listed.map((edit) => toChange(edit, patched.get(edit.path)?.from)),
    lineCounts: listed.map(({ path }) => patched.get(path)?.lines ?? null),
  };
}

/** The top ignored paths of some edits. A directory counts as added or deleted if all that happened in it was that. */
export function listIgnored(edits: Edit[]): IgnoredChange[] {
  return Array.from(
    Map.groupBy(edits.filter(({ ignored }) => ignored), ({ ignored }) => ignored!),
    ([path, own]) => ({
      path: plain(path),
      kind: own.every(({ before }) => !before)
        ? "added"
        : own.some(({ after }) => after)
        ? "modified"
        : "deleted",
      delivered: own.every(({ held }) => !held),
    }),
  );
}
