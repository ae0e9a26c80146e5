import { edited } from "../../../config/lanes/write.ts";
import { UserError } from "../../../system/errors.ts";
import { quote } from "../../../system/text.ts";
import { atMost } from "../../../runs/find.ts";
import { changeConfig } from "./set.ts";
import type { Call, Help, Reply } from "../command.ts";

export { scopeFlags as flags } from "./shared.ts";

export const help: Help = {
  usage: "NAME [OPTIONS]",
  about: "Removes a lane.",
  example: "delegate lanes remove tests --project",
};

/** `delegate lanes remove`. */
export function run({ words, flags }: Call): Promise<Reply> {
  const [name = ""] = atMost(1, words);
  return changeConfig(flags, `Removed ${name}`, (text, lanes) => {
    if (lanes.includes(name)) return edited(text, ["lanes", name], undefined);
    throw new UserError(`that file has no lane ${quote(name)}: it has ${lanes.join(", ") || "none"}`);
  });
}
