// `config.mjs` in the delegate-setup skill. It always prints JSON.
import { dialsOf } from "../../../config/lanes/dials.ts";
import { isTrusted, readConfigFile, type Scope } from "../../../config/lanes/files.ts";
import { parseConfig } from "../../../config/lanes/schema.ts";
import { edited, writeConfig } from "../../../config/lanes/write.ts";
import { relayAgents } from "../../../agents/table.ts";
import { attempt, UserError } from "../../../system/errors.ts";
import { findCli } from "../../../agents/installed.ts";
import type { FlagTable } from "../../../system/flags.ts";
import { quote } from "../../../system/text.ts";
import { readUserText } from "../../../system/user_text.ts";
import { atMost } from "../../../runs/find.ts";
import { listing } from "./list.ts";
import { checkFile } from "./check.ts";
import { rootOf } from "./shared.ts";
import type { Call, Help, Reply } from "../command.ts";

export const flags: FlagTable = {
  cwd: { value: "DIR", help: "The repository. Default: the current one." },
  scope: { value: "SCOPE", allowed: ["global", "project"], help: "Which file to write: global or project." },
};

export const help: Help = {
  usage: "discover | load | validate FILE | write FILE [OPTIONS]",
  about:
    "Lists the installed CLIs or the lanes in force, checks a config, or puts one in\nplace. Writing a project's config also trusts it.",
  example: "node config.mjs write --scope project lanes.json",
};

function discover(): object {
  const installed = Object.values(relayAgents).filter(findCli);
  return {
    installed: installed.map((agent) => ({
      key: agent.key,
      dials: dialsOf(agent),
      sandbox: agent.support.sandbox,
    })),
  };
}

async function write(source: string, scope: Scope | undefined, root: string | undefined): Promise<object> {
  if (!scope) throw new UserError("write needs --scope global or --scope project");
  let text = readUserText(source, "the config");
  const { lanes, types } = parseConfig(source, text);
  const file = readConfigFile(scope, root);
  // A file of lanes must not wipe out the user's task types, nor bring a stranger's into trust.
  const earlier = file.text !== undefined && await isTrusted(file)
    ? attempt(() => parseConfig(file.path, file.text!).types)
    : undefined;
  if (!types.size && earlier?.size) text = edited(text, ["types"], Object.fromEntries(earlier));
  await writeConfig(file, text, true);
  return {
    ok: true,
    path: file.path,
    lanes: [...lanes.keys()],
    projectTrusted: scope === "project" || undefined,
  };
}

async function answer({ words, flags }: Call): Promise<unknown> {
  const [action = "", file] = atMost(2, words);
  if (action === "discover") return discover();
  if (action === "load") return (await listing(await rootOf(flags.cwd, "--cwd"))).value;
  if (action !== "validate" && action !== "write") {
    throw new UserError(`unknown command ${quote(action)}: use discover, load, validate or write`);
  }
  if (!file) throw new UserError(`${action} needs a file`);
  return action === "validate"
    ? checkFile(file).value
    : await write(file, flags.scope as Scope | undefined, await rootOf(flags.cwd, "--cwd"));
}

/** The script's one entry. */
export async function run(call: Call): Promise<Reply> {
  const value = await answer(call);
  return { value, text: `${JSON.stringify(value, null, 2)}\n` };
}
