import { readConfigFile, trust } from "../../../config/lanes/files.ts";
import { parseConfig } from "../../../config/lanes/schema.ts";
import { UserError } from "../../../system/errors.ts";
import { atMost } from "../../../runs/find.ts";
import { listing } from "./list.ts";
import { rootOf } from "./shared.ts";
import type { Call, Help, Reply } from "../command.ts";

export { placeFlags as flags } from "./shared.ts";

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
