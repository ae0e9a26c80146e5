import { loadFleet } from "../../../config/lanes/lookup.ts";
import { parseConfig } from "../../../config/lanes/schema.ts";
import { resolve } from "../../../system/path.ts";
import { printable } from "../../../system/text.ts";
import { readUserText } from "../../../system/user_text.ts";
import { atMost } from "../../../runs/find.ts";
import { rootOf } from "./shared.ts";
import type { Call, Help, Reply } from "../command.ts";

export { placeFlags as flags } from "./shared.ts";

export const help: Help = {
  usage: "[FILE] [OPTIONS]",
  about: "Checks a config file, or the two that are in force. It changes nothing.",
  example: "delegate lanes check .delegate/config.json",
};

/** Checks one file. */
export function checkFile(file: string): Reply {
  const { lanes, types } = parseConfig(file, readUserText(file, "the config"));
  const value = { ok: true, path: resolve(file), lanes: [...lanes.keys()], types: [...types.keys()] };
  return {
    value,
    text: printable(`${file} is valid: ${[...value.lanes, ...value.types].join(", ") || "empty"}\n`),
  };
}

/** `delegate lanes check`. */
export async function run({ words, flags }: Call): Promise<Reply> {
  if (words.length) return checkFile(atMost(1, words)[0]);
  const replies = loadFleet(await rootOf(flags.cd)).files.filter(({ text }) => text !== undefined).map((
    { path },
  ) => checkFile(path));
  return {
    value: replies.map(({ value }) => value),
    text: replies.map(({ text }) => text).join("") || "There is no config file.\n",
  };
}
