import type { Edit } from "../edit.ts";
import { plain } from "../git/path.ts";
import type { Change, Comparison } from "../types.ts";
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
  const listed = edits.filter(({ path }) => !renamed.has(path));
  return {
    changes: listed.map((edit) => toChange(edit, patched.get(edit.path)?.from)),
    lineCounts: listed.map(({ path }) => patched.get(path)?.lines ?? null),
  };
}
