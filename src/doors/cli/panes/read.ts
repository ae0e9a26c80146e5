import { PaneError, readPane } from "../../../mod.ts";
import type { FlagTable } from "../../../system/flags.ts";
import { quote } from "../../../system/text.ts";
import type { Call, Help, Reply } from "../command.ts";
import { checkUsage } from "./shared.ts";

export const help: Help = {
  usage: "<pane> [lines=100]",
  about: "Prints a pane's screen, and so many lines of its history, as plain text.",
  example: "delegate pane read %3 200",
};

export const flags = {} satisfies FlagTable;

/** Prints a pane. */
export function run({ words }: Call): Reply {
  const usage = checkUsage("read", help, words, 1);
  if (usage) return usage;
  const lines = words[1] || "100";
  if (!/^\d{1,9}$/.test(lines)) throw new PaneError(`invalid lines ${quote(lines)}: give a whole number`);
  const text = readPane(words[0], Number(lines));
  return { value: { text }, text };
}
