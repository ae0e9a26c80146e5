// The edits that were made after a run had died, and so are not its own.
import { makePrivateDir, writePrivate } from "../../system/files.ts";
import { dirname, join } from "../../system/path.ts";
import { tryLstat } from "../../system/readable.ts";
import { warnOf } from "../../system/text.ts";
import { pathIn } from "../disk.ts";
import type { Edit } from "../edit.ts";
import { plain } from "../git/path.ts";
import { EARLIER_DIR } from "../snapshot/names.ts";
import type { TreeStart } from "./types.ts";

/** A writer can set a file's time, and Deno gives the change time in whole seconds. So each vouches for the other. */
function wasWrittenAfter(file: string, timeMs: number): boolean {
  const { ctime, mtime } = tryLstat(file) ?? {};
  if (!ctime || !mtime) return false;
  return ctime.getTime() > timeMs || mtime.getTime() > timeMs && ctime.getTime() + 1000 > timeMs;
}

/** Leaves out the files written after `timeMs`. What they held at the start goes to `dir`, where git lacks it. */
export function withoutLaterEdits(
  start: TreeStart,
  edits: Edit[],
  timeMs: number,
  dir: string,
): { edits: Edit[]; warnings: string[] } {
  const later = new Set(
    edits.filter(({ path, after }) => after && wasWrittenAfter(pathIn(start.repo.root, path), timeMs)),
  );
  const folder = join(dir, EARLIER_DIR);
  const copied = [...later].filter(({ before }) => before && "span" in before && before.span);
  for (const { path, before } of copied) {
    makePrivateDir(dirname(pathIn(folder, path)));
    writePrivate(pathIn(folder, path), before!.read()!);
  }
  const names = (edits: Iterable<Edit>): string[] => Array.from(edits, ({ path }) => plain(path));
  return {
    edits: edits.filter((edit) => !later.has(edit)),
    warnings: [
      ...warnOf("written after the run was lost, and so left out of its changes", names(later)),
      ...warnOf(`${folder} has these as they were before the run`, names(copied)),
    ],
  };
}
