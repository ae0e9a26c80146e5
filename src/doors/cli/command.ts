import { messageOf, UserError } from "../../system/errors.ts";
import { describeFlags, type FlagTable, type FlagValues, parseFlags } from "../../system/flags.ts";
import type { Invocation } from "../../system/invocation.ts";
import { print, printError } from "../../system/stdio.ts";
import { oneLine } from "../../system/text.ts";

/** What `--help` prints above and below the options. */
export interface Help {
  /** What follows the command's name. */
  usage: string;
  about: string;
  example: string;
}

/** A parsed command line. */
export interface Call {
  words: string[];
  flags: FlagValues;
  invocation: Invocation;
}

/** A command's answer: `value` is printed under `--json`, else `text`, as it is. */
export interface Reply {
  value: unknown;
  text: string;
  exitCode?: number;
}

/** What a command's module exports. */
export interface Command {
  flags: FlagTable;
  help: Help;
  run(call: Call): Reply | Promise<Reply>;
}

const commonFlags: FlagTable = {
  json: { help: "Print one JSON value." },
  help: { short: "-h", help: "Show this help." },
};

/** Runs a command on the arguments that follow its name. */
export async function callCommand(name: string, command: Command, invocation: Invocation): Promise<Reply> {
  const table = { ...command.flags, ...commonFlags };
  const { flags, words } = parseFlags(invocation.args, table);
  if (!flags.help) return await command.run({ words, flags, invocation });
  const { usage, about, example } = command.help;
  const text = `Usage: delegate ${name} ${usage}\n\n${about}\n\nOptions:\n${describeFlags(table)}\n\n` +
    `Example:\n  ${example}\n`;
  return { value: { help: text }, text };
}

/** Prints the reply to `args`, or the error in its place, and returns the exit code. */
export async function answer(args: string[], reply: () => Promise<Reply>): Promise<number> {
  const json = args.find((arg) => arg === "--json" || arg === "--") === "--json";
  try {
    const { value, text, exitCode = 0 } = await reply();
    print(json ? `${JSON.stringify(value)}\n` : text);
    return exitCode;
  } catch (error) {
    const message = oneLine(messageOf(error), 2000);
    const refused = error instanceof UserError;
    printError(`delegate: ${message}\n`);
    if (json) {
      print(
        `${JSON.stringify({ error: { kind: refused ? "usage" : "internal", message, retryable: false } })}\n`,
      );
    }
    return refused ? error.exitCode : 1;
  }
}

/** `delegate NAME …` in a bundle that holds this command alone. Returns the exit code. */
export function soleCommand(command: Command, invocation: Invocation): Promise<number> {
  const [name, ...args] = invocation.args;
  return answer(invocation.args, () => callCommand(name, command, { ...invocation, args }));
}
