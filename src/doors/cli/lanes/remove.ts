import { removeLane } from "../../../mod.ts";
import { atMost, type Call, type Help, type Reply } from "../command.ts";
import { changeReply, contextIn, scopeFlags } from "./shared.ts";

export const flags = scopeFlags;

export const help: Help = {
  usage: "NAME [OPTIONS]",
  about: "Removes a lane.",
  example: "delegate lanes remove tests --project",
};

/** `delegate lanes remove`. */
export async function run(call: Call<typeof flags>): Promise<Reply> {
  const { words, flags, invocation } = call;
  const [name = ""] = atMost(1, words);
  const scope = flags.project ? "project" : "global";
  return changeReply(`Removed ${name}`, await removeLane(name, scope, contextIn(flags.cd, invocation)));
}
