// `config.mjs` in the delegate-setup skill. It always prints JSON.
import { laneAgents, listLanes, replaceConfig } from "../../../mod.ts";
import { DelegateError } from "../../../system/errors.ts";
import type { FlagTable } from "../../../system/flags.ts";
import { quote } from "../../../system/text.ts";
import { atMost, type Call, type Help, type Reply } from "../command.ts";
import { checkFile } from "./check.ts";
import { contextIn, readConfigText } from "./shared.ts";

export const flags = {
  cwd: { value: "DIR", help: "The repository. Default: the current one." },
  scope: { value: "SCOPE", allowed: ["global", "project"], help: "Which file to write: global or project." },
} satisfies FlagTable;

export const help: Help = {
  usage: "discover | load | validate FILE | write FILE [OPTIONS]",
  about:
    "Lists the installed CLIs or the lanes in force, checks a config, or puts one in\nplace. Writing a project's config also trusts it.",
  example: "node config.mjs write --scope project lanes.json",
};

async function answer({ words, flags: { cwd, scope }, invocation }: Call<typeof flags>): Promise<unknown> {
  const [action = "", file] = atMost(2, words);
  if (action === "discover") {
    const agents = await laneAgents(invocation);
    return { installed: agents.map(({ key, laneKeys, sandbox }) => ({ key, dials: laneKeys, sandbox })) };
  }
  if (action === "load") return await listLanes(contextIn(cwd, invocation, "--cwd"));
  if (action !== "validate" && action !== "write") {
    throw new DelegateError(`unknown command ${quote(action)}: use discover, load, validate or write`);
  }
  if (!file) throw new DelegateError(`${action} needs a file`);
  if (action === "validate") return (await checkFile(file, invocation)).value;
  if (scope !== "global" && scope !== "project") {
    throw new DelegateError("write needs --scope global or --scope project");
  }
  const written = await replaceConfig(readConfigText(file), scope, contextIn(cwd, invocation, "--cwd"));
  return { ok: true, ...written, projectTrusted: scope === "project" || undefined };
}

/** The script's one entry. */
export async function run(call: Call<typeof flags>): Promise<Reply> {
  const value = await answer(call);
  return { value, text: `${JSON.stringify(value, null, 2)}\n` };
}
