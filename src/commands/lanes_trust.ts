import { readConfigFile, trust } from "../config/fleet/files.ts";
import { parseConfig } from "../config/fleet/schema.ts";
import { UserError } from "../system/errors.ts";
import { atMost } from "./find_run.ts";
import { listing } from "./lanes.ts";
import { rootOf } from "./lanes_shared.ts";
import type { Call, Help, Reply } from "./main_command.ts";

export { placeFlags as flags } from "./lanes_shared.ts";

export const help: Help = {
  usage: "[OPTIONS]",
  about:
    "Trusts the repository's .delegate/config.json as it now stands. Read it first:\na lane can grant full access. Any change to the file ends the trust.",
  example: "delegate lanes trust",
};

/** `delegate lanes trust`. */
export async function run({ words, flags }: Call): Promise<Reply> {
  atMost(0, words);
  const root = await rootOf(flags.cd);
  const file = readConfigFile("project", root);
  if (file.text === undefined) throw new UserError(`there is no ${file.path} to trust`);
  parseConfig(file.path, file.text);
  await trust(file);
  return await listing(root);
}
