import { listLanes, trustProjectConfig } from "../../../mod.ts";
import { atMost, type Call, type Help, type Reply } from "../command.ts";
import { listingReply } from "./list.ts";
import { contextIn, repoFlags } from "./shared.ts";

export const flags = repoFlags;

export const help: Help = {
  usage: "[OPTIONS]",
  about:
    "Trusts the repository's .delegate/config.json as it now stands. Read it first:\na lane can grant full access. Any change to the file ends the trust.",
  example: "delegate lanes trust",
};

/** `delegate lanes trust`. */
export async function run(call: Call<typeof flags>): Promise<Reply> {
  const { words, flags, invocation } = call;
  atMost(0, words);
  const context = contextIn(flags.cd, invocation);
  await trustProjectConfig(context);
  return listingReply(await listLanes(context));
}
