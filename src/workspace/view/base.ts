// The base of a merge: each file as it was when the view was mounted.
import { cleanContents } from "../changes/clean_content.ts";
import { treeOf, type TreeStart } from "../changes/tree_start.ts";
import type { Edit, Version } from "../edit.ts";
import { type FileState, gitMode } from "../file_state.ts";
import { repoContext } from "../git/context.ts";
import { findEntry, GITLINK, type IndexEntry } from "../git/index.ts";
import { covers } from "../git/path.ts";

/** A touched path: what the view has there, what the tree has now, and whether that is older than the view. */
export interface Sighting extends Pick<Edit, "path" | "after"> {
  now?: FileState & Version;
  isOld: boolean;
}

/** With no known base, the edit conflicts with whatever stands there, and applies once that is set aside. */
function withUnknownBase({ path, now, after }: Sighting): Edit {
  return {
    path,
    after,
    before: now && !after ? { mode: now.mode, read: () => new Uint8Array() } : undefined,
  };
}

/** Turns sightings into edits. `start` is what git knew of the tree when the view was mounted. */
export async function withBases(sightings: Sighting[], start: TreeStart | undefined): Promise<Edit[]> {
  const edits: Edit[] = [];
  const fromGit = new Map<TreeStart, Map<IndexEntry, Sighting>>();
  for (const sighting of sightings) {
    const { path, now, after, isOld } = sighting;
    const tree = start && treeOf(start, path);
    const inner = path.slice(tree?.prefix.length);
    const captured = tree?.captured.get(inner);
    const entry = tree && !tree.captured.has(inner) ? findEntry(tree.index, inner) : undefined;
    const wasClean = entry && !entry.skipped && entry.mode !== GITLINK;
    // An old file is not proof alone: it may have come here with a renamed directory.
    const wasAbsent = tree && !captured && !wasClean && !covers(tree.ignored, inner);
    if (wasAbsent) edits.push({ path, after });
    else if (now && isOld) edits.push({ path, before: now, after });
    else if (captured?.read()) edits.push({ path, before: captured, after });
    else if (wasClean) fromGit.set(tree!, (fromGit.get(tree!) ?? new Map()).set(entry, sighting));
    else edits.push(withUnknownBase(sighting));
  }
  for (const [{ repo, config }, wanted] of fromGit) {
    for await (
      const [entry, { bytes, exact }] of cleanContents(repoContext(repo), [...wanted.keys()], config)
    ) {
      const { path, now, after } = wanted.get(entry)!;
      wanted.delete(entry);
      // Git keeps only the executable bit.
      const mode = [now, after].find((side) => side && gitMode(side.mode) === entry.mode)?.mode ?? entry.mode;
      edits.push({ path, after, before: { mode, read: () => bytes, inexact: !exact } });
    }
    edits.push(...wanted.values().map(withUnknownBase));
  }
  return edits;
}
