import { type ConfigSummary, validateConfig, validateConfigsInForce } from "../../../mod.ts";
import type { Context } from "../../../system/context.ts";
import { resolve } from "../../../system/path.ts";
import { printable } from "../../../system/text.ts";
import { atMost, type Call, type Help, type Reply } from "../command.ts";
import { contextIn, readConfigText, repoFlags } from "./shared.ts";

export const flags = repoFlags;

export const help: Help = {
  usage: "[FILE] [OPTIONS]",
  about: "Checks a config file, or the two that are in force. It changes nothing.",
  example: "delegate lanes check .delegate/config.json",
};

function validReply({ path, lanes, types }: ConfigSummary, { cwd }: Context): Reply {
  return {
    value: { ok: true, path: resolve(cwd, path), lanes, types },
    text: printable(`${path} is valid: ${[...lanes, ...types].join(", ") || "empty"}\n`),
  };
}

/** Checks one file. */
export async function checkFile(path: string, context: Context): Promise<Reply> {
  return validReply(await validateConfig(readConfigText(path)), context);
}

/** `delegate lanes check`. */
export async function run(call: Call<typeof flags>): Promise<Reply> {
  const { words, flags, invocation } = call;
  if (words.length) return await checkFile(atMost(1, words)[0], invocation);
  const summaries = await validateConfigsInForce(contextIn(flags.cd, invocation));
  const replies = summaries.map((summary) => validReply(summary, invocation));
  return {
    value: replies.map(({ value }) => value),
    text: replies.map(({ text }) => text).join("") || "There is no config file.\n",
  };
}
