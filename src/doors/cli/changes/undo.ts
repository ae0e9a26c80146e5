import { get, undo } from "../../../mod.ts";
import { atMost, type Call, type Help, type Reply } from "../command.ts";
import { restoreFlags, restoreReply } from "./restore.ts";

export const help: Help = {
  usage: "RUN",
  about: "Takes back what a run changed, all or nothing. Your own edits stay, and so does\n" +
    "git's index. delegate apply brings the changes back.",
  example: "delegate undo last",
};

export const flags = restoreFlags;

/** `delegate undo`. */
export async function run({ words, flags: given, invocation }: Call<typeof flags>): Promise<Reply> {
  const ref = atMost(1, words, "undo takes one run")[0];
  const restored = await undo(ref, { ...invocation, skipUnsaved: given["skip-unsaved"] });
  return restoreReply(restored, await get(restored.id, invocation));
}
