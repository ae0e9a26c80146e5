import { apply, get } from "../../../mod.ts";
import type { FlagTable } from "../../../system/flags.ts";
import { atMost, type Call, type Help, type Reply } from "../command.ts";
import { restoreFlags, restoreReply } from "./restore.ts";

export const help: Help = {
  usage: "RUN [--only PATH]",
  about: "Brings in a run's changes that are not in the checkout, as a worktree's are.\n" +
    "It is all or nothing, merges with your edits, and stages and commits nothing.\n" +
    "The run's worktree is then removed, unless it holds other work.",
  example: "delegate apply last",
};

export const flags = {
  ...restoreFlags,
  only: {
    value: "PATH",
    repeatable: true,
    help: "Deliver an ignored path that the run held back. Repeatable.",
  },
} satisfies FlagTable;

/** `delegate apply`. */
export async function run({ words, flags: given, invocation }: Call<typeof flags>): Promise<Reply> {
  const ref = atMost(1, words, "apply takes one run")[0];
  const restored = await apply(ref, { ...invocation, skipUnsaved: given["skip-unsaved"], only: given.only });
  return restoreReply(restored, await get(restored.id, invocation));
}
