// What `apply` and `undo` have in common.
import type { Restored, Run } from "../../../mod.ts";
import type { FlagTable } from "../../../system/flags.ts";
import { hanging } from "../../../system/layout.ts";
import { oneLine } from "../../../system/text.ts";
import type { Reply } from "../command.ts";

const MAX_LISTED = 20;

export const restoreFlags = {
  "skip-unsaved": { help: "Leave out what the run could not keep a copy of, such as a very large file" },
} satisfies FlagTable;

/** A headline, the first of the files, and the warnings. */
export function restoreReply(restored: Restored, run: Run): Reply {
  const { id, applied, changes, warnings } = restored;
  const headline = !run.changes?.length && !run.ignored.length
    ? `Run ${id} changed nothing.`
    : applied
    ? `Applied. To take it back: delegate undo ${id}`
    : `Undone. To redo: delegate apply ${id}`;
  const lines = changes.slice(0, MAX_LISTED).map(({ kind, path }) => `  ${kind.padEnd(9)}${oneLine(path)}`);
  if (changes.length > MAX_LISTED) lines.push(`  and ${changes.length - MAX_LISTED} more`);
  const text = `${[headline, ...lines].join("\n")}\n${
    warnings.map((text) => hanging("warning: ", text)).join("")
  }`;
  return { value: restored, text };
}
