import { closePanes } from "../../../mod.ts";
import type { FlagTable } from "../../../system/flags.ts";
import type { Call, Help, Reply } from "../command.ts";
import { checkUsage } from "./shared.ts";

export const help: Help = {
  usage: "<dir|pane>...",
  about: "Ends each session's pane and watcher, with no notice. Its directory stays, so\n" +
    "that the result can still be read.",
  example: "delegate pane close %3",
};

export const flags = {} satisfies FlagTable;

/** Closes sessions. */
export function run({ words, invocation }: Call): Reply {
  return checkUsage("close", help, words, 1) ??
    { value: { closed: closePanes(words, invocation) }, text: "" };
}
