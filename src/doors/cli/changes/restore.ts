// What `apply` and `undo` have in common.
import type { Restored, RestoreOptions } from "../../../mod.ts";
import type { Flags, FlagTable } from "../../../system/flags.ts";
import type { Invocation } from "../../../system/invocation.ts";
import { hanging } from "../../../system/layout.ts";
import { oneLine } from "../../../system/text.ts";
import type { Reply } from "../command.ts";

const MAX_LISTED = 20;

export const restoreFlags = {
  only: { value: "PATH", repeatable: true, help: "Only this file or directory. Repeatable." },
  "dry-run": { help: "Say what would change, and write nothing." },
  "skip-unsaved": { help: "Leave out what the run could not keep a copy of, such as a very large file." },
} satisfies FlagTable;

export function restoreOptions(flags: Flags<typeof restoreFlags>, invocation: Invocation): RestoreOptions {
  return { ...invocation, only: flags.only, dryRun: flags["dry-run"], skipUnsaved: flags["skip-unsaved"] };
}

/** The headline, the first of the files, and the warnings. */
export function restoreReply(restored: Restored, headline: string, isDryRun?: boolean): Reply {
  const { changes, warnings, conflicts = [] } = restored;
  const lines = changes.slice(0, MAX_LISTED).map(({ kind, path }) =>
    `  ${(conflicts.includes(path) ? "conflict" : kind).padEnd(9)}${oneLine(path)}`
  );
  if (changes.length > MAX_LISTED) lines.push(`  and ${changes.length - MAX_LISTED} more`);
  const text = `${[isDryRun ? "Nothing was written. It would be:" : headline, ...lines].join("\n")}\n${
    warnings.map((text) => hanging("warning: ", text)).join("")
  }`;
  return { value: restored, text, exitCode: Number(conflicts.length > 0) };
}
