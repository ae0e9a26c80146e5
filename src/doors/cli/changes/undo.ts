import { get, undo } from "../../../mod.ts";
import { atMost, type Call, type Help, type Reply } from "../command.ts";
import { restoreFlags, restoreOptions, restoreReply } from "./restore.ts";

export const help: Help = {
  usage: "RUN [OPTIONS]",
  about:
    "Takes back what a run changed, all or nothing. Your own edits stay.\ndelegate apply brings the changes back.",
  example: "delegate undo last",
};

export const flags = restoreFlags;

/** `delegate undo`. */
export async function run({ words, flags: given, invocation }: Call<typeof flags>): Promise<Reply> {
  const ref = atMost(1, words, "undo takes one run")[0];
  const restored = await undo(ref, restoreOptions(given, invocation));
  const { id, changes, ignored } = await get(restored.id, invocation);
  const headline = changes?.length || ignored.length
    ? `Undone. To redo: delegate apply ${id}`
    : `Run ${id} changed nothing.`;
  return restoreReply(restored, headline, given["dry-run"]);
}
