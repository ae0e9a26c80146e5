import { DelegateError } from "../../../system/errors.ts";
import type { FlagTable } from "../../../system/flags.ts";
import { quote } from "../../../system/text.ts";
import type { Call, Help, Reply } from "../command.ts";
import { commands } from "../table.ts";

const subcommands = Object.entries(commands).filter(([name]) => name.startsWith("pane "))
  .map(([name, [summary]]) => ({ name: name.slice("pane ".length), summary }));

export const help: Help = {
  usage: "COMMAND [OPTIONS]",
  about:
    "Runs a worker in a tmux pane that you can watch, and tells your own pane when\nit has finished.\n\n" +
    `Commands:\n${subcommands.map(({ name, summary }) => `  ${name.padEnd(12)}${summary}`).join("\n")}`,
  example: 'delegate pane run --agent codex "Add a test for the empty cart"',
};

export const flags = {} satisfies FlagTable;

/** Lists the pane commands. */
export function run({ words }: Call): Reply {
  if (words.length) {
    const names = subcommands.map(({ name }) => name).join(", ");
    throw new DelegateError(`unknown pane command ${quote(words[0])}: use one of ${names}`);
  }
  return {
    value: subcommands,
    text: `Usage: delegate pane ${help.usage}\n\n${help.about}\n\nExample:\n  ${help.example}\n`,
  };
}
