import { clean, type Cleaned } from "../../../mod.ts";
import type { FlagTable } from "../../../system/flags.ts";
import { hanging } from "../../../system/layout.ts";
import { counted } from "../../../system/text.ts";
import type { Call, Help, Reply } from "../command.ts";

export const help: Help = {
  usage: "[RUN... [--discard] | --all]",
  about: "Removes the logs, patches, snapshots and worktrees of this repository's finished\n" +
    "runs, which can then no longer be undone. Their records stay, and so does all\n" +
    "work that is not in the checkout.",
  example: "delegate clean last --discard",
};

export const flags = {
  all: { help: "Clean the runs of every repository" },
  discard: { help: "Also throw away the named runs' unapplied work and their worktrees" },
} satisfies FlagTable;

const MAX_LISTED = 10;

function formatBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log10(bytes || 1) / 3));
  return power ? `${(bytes / 1000 ** power).toFixed(1)} ${" kMG"[power]}B` : `${bytes} bytes`;
}

function describe({ freedBytes, cleaned: { length }, kept }: Cleaned): string {
  const lines = kept.slice(0, MAX_LISTED).map(({ id, what }) => hanging(`  ${id}  `, what));
  if (kept.length > MAX_LISTED) lines.push(`  and ${kept.length - MAX_LISTED} more\n`);
  return `Freed ${formatBytes(freedBytes)} from ${counted(length, "run")}.\n` +
    (kept.length
      ? `Kept:\n${lines.join("")}To throw a finished run's work away: delegate clean RUN --discard\n`
      : "");
}

/** `delegate clean`. */
export async function run(
  { words, flags: { all, discard }, invocation }: Call<typeof flags>,
): Promise<Reply> {
  const value = await clean({ ...invocation, runs: words, all, discard });
  return { value, text: describe(value) };
}
