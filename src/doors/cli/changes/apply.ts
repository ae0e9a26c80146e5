import { apply, get } from "../../../mod.ts";
import { atMost, type Call, type Help, type Reply } from "../command.ts";
import { restoreFlags, restoreReply } from "./restore.ts";

export const help: Help = {
  usage: "RUN",
  about: "Brings a worktree run's changes into the checkout, or those that undo took back.\n" +
    "It is all or nothing, merges with your edits, and stages and commits nothing.\n" +
    "The run's worktree is then removed, unless it holds other work.",
  example: "delegate apply last",
};

export const flags = restoreFlags;

/** `delegate apply`. */
export async function run({ words, flags: given, invocation }: Call<typeof flags>): Promise<Reply> {
  const ref = atMost(1, words, "apply takes one run")[0];
  const restored = await apply(ref, { ...invocation, skipUnsaved: given["skip-unsaved"] });
  return restoreReply(restored, await get(restored.id, invocation));
}
