import { apply, get, type Restored } from "../../../mod.ts";
import type { FlagTable } from "../../../system/flags.ts";
import { oneLine, warnOf } from "../../../system/text.ts";
import type { Call, Help, Reply } from "../command.ts";
import { restoreFlags, restoreOptions, restoreReply } from "./restore.ts";

export const help: Help = {
  usage: "RUN... [OPTIONS]",
  about: "Brings in changes that are not in the checkout, such as a worktree's. It is all\n" +
    "or nothing, and merges with your edits. The run's worktree is then removed,\n" +
    "unless it holds other work. Nothing is ever pushed.",
  example: "delegate apply last --branch paging",
};

export const flags = {
  ...restoreFlags,
  only: { ...restoreFlags.only, help: "Only this file or directory, even if it was held back. Repeatable." },
  markers: { help: "Leave conflict markers, instead of refusing." },
  commit: { help: "Also commit the run's lines, and none of yours." },
  branch: { value: "NAME", help: "Commit them on a new branch, and leave the checkout alone." },
} satisfies FlagTable;

function headline({ id, commits, branch, conflicts = [] }: Restored): string {
  const made = commits?.length === 1 ? commits[0].slice(0, 12) : `${commits?.length} commits`;
  if (branch) return `Made the branch ${oneLine(branch)}: ${made}`;
  if (commits) return `Committed: ${made}`;
  return warnOf("Applied, with conflict markers to resolve in", conflicts)[0] ??
    `Applied. To take it back: delegate undo ${id}`;
}

/** `delegate apply`. */
export async function run({ words, flags: given, invocation }: Call<typeof flags>): Promise<Reply> {
  const { markers, commit, branch } = given;
  const restored = await apply(words, { ...restoreOptions(given, invocation), markers, commit, branch });
  const { id, changes, ignored } = await get(restored.id, invocation);
  const isEmpty = !restored.changes.length && !changes?.length && !ignored.length;
  return restoreReply(
    restored,
    isEmpty ? `Run ${id} changed nothing.` : headline(restored),
    given["dry-run"],
  );
}
