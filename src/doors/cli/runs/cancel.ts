import { cancel } from "../../../mod.ts";
import { atMost, type Call, type Help, type Reply } from "../command.ts";
import { runReply } from "../output/reply.ts";

export const flags = {};

export const help: Help = {
  usage: "RUN",
  about: "Stops a run and all that it started. Its edits stay, and undo takes them back.",
  example: "delegate cancel last",
};

/** `delegate cancel`. */
export async function run({ words, invocation }: Call): Promise<Reply> {
  return { ...runReply(await cancel(atMost(1, words)[0], invocation)), exitCode: 0 };
}
