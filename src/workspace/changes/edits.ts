import { type Edit, sameBytes, type Version } from "../edit.ts";
import { trustsMode } from "../git/config.ts";
import { exactReader } from "./letter_case.ts";
import { type FileState, gitMode, SYMLINK } from "../file_state.ts";
import type { GitContext } from "../git/context.ts";
import { findEntry, GITLINK, type IndexEntry } from "../git/index.ts";
import { covers, type GitPath } from "../git/path.ts";
import { cleanContents } from "./clean_content.ts";
import type { Scope, TreeStart } from "./types.ts";

/** A repository inside ours, as a whole. */
export const WHOLE_REPOSITORY: Version = { mode: GITLINK, read: () => undefined };

// Deno gives the change time in whole seconds, and some file systems keep only every second one.
const CLOCK_GRAIN_MS = 2000;

/** Whether a file is as it was when it was captured, at `takenAtMs`. */
export function isUnchanged(
  before: FileState | undefined,
  after: FileState | undefined,
  takenAtMs: number,
): boolean {
  if (!before || !after) return before === after;
  if (before.mode !== after.mode || before.size !== after.size) return false;
  const untouched = before.signature === after.signature;
  if (untouched && before.signature && before.changedAtMs < takenAtMs - CLOCK_GRAIN_MS) return true;
  const old = before.read();
  return old ? sameBytes(old, after.read()) : untouched;
}

// Git keeps only the executable bit, so the other permissions are taken to be as they are now.
function modeBefore(entry: IndexEntry, after: FileState | undefined, isModeTrusted: boolean): number {
  if (!after || after.mode === SYMLINK || entry.mode === SYMLINK) return entry.mode;
  if (!isModeTrusted || gitMode(after.mode) === entry.mode) return after.mode;
  return entry.mode & 0o100 ? after.mode | (after.mode & 0o444) >> 2 : after.mode & ~0o111;
}

/** Which of the files that were captured at the start differ now. Git has no say in that. */
export function findCapturedEdits(start: TreeStart, scope: Scope): Edit[] {
  const look = exactReader(start.repo.root, scope.dir, start.config);
  const edits: Edit[] = [];
  start.captured.forEach((before, path) => {
    if (covers(start.children, path)) return;
    const after = look(path);
    if (!isUnchanged(before, after, start.takenAtMs)) {
      edits.push({ path: start.prefix + path, before, after });
    }
  });
  return edits;
}

/** Which other files differ from the start, among the `suspects` that git names. */
export async function findEdits(
  start: TreeStart,
  suspects: GitPath[],
  context: GitContext,
  scope: Scope,
): Promise<Edit[]> {
  const { captured, prefix } = start;
  const look = exactReader(start.repo.root, scope.dir, start.config);
  const edits: Edit[] = [];
  const clean: IndexEntry[] = [];
  for (const path of new Set(suspects.filter((path) => !captured.has(path)))) {
    if (covers(scope.exempt, prefix + path) || covers(start.children, path)) continue;
    const entry = findEntry(start.index, path);
    if (entry && !entry.skipped && entry.mode !== GITLINK) clean.push(entry);
    else if (covers(start.ignored, path)) continue;
    else if (path.endsWith("/")) edits.push({ path: prefix + path.slice(0, -1), after: WHOLE_REPOSITORY });
    else {
      const after = look(path);
      if (after) edits.push({ path: prefix + path, after });
    }
  }
  const isModeTrusted = trustsMode(start.config);
  const rebuilt = new Map<IndexEntry, Omit<Version, "mode">>();
  for await (const [entry, { bytes, exact }] of cleanContents(context, clean, start.config)) {
    rebuilt.set(entry, { read: scope.spool.keep(bytes), inexact: !exact });
  }
  for (const entry of clean) {
    const after = look(entry.path);
    const before = {
      mode: modeBefore(entry, after, isModeTrusted),
      read: () => undefined,
      ...rebuilt.get(entry),
    };
    if (before.mode === after?.mode && entry.size === after.size && sameBytes(before.read(), after.read())) {
      continue;
    }
    edits.push({ path: prefix + entry.path, before, after });
  }
  return edits;
}
