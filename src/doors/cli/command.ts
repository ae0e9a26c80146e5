import { DelegateError, EXIT_CODES, messageOf } from "../../system/errors.ts";
import { describeFlags, type Flags, type FlagTable, parseFlags } from "../../system/flags.ts";
import type { Invocation } from "../../system/invocation.ts";
import { print, printError } from "../../system/stdio.ts";
import { oneLine, quote } from "../../system/text.ts";

/** What `--help` prints above and below the options. */
export interface Help {
  /** What follows the command's name. */
  usage: string;
  about: string;
  example: string;
}

/** A parsed command line. */
export interface Call<T extends FlagTable = Record<never, never>> {
  words: string[];
  flags: Flags<T & typeof commonFlags>;
  /** It is also the context for the library's calls. */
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
  /** It takes a `Call` of its own flags. */
  run(call: never): Reply | Promise<Reply>;
}

const commonFlags = {
  json: { help: "Print one JSON value." },
  help: { short: "-h", help: "Show this help." },
} satisfies FlagTable;

/** Refuses words that a command has no use for, which are more likely a mistake than noise. */
export function atMost(count: number, words: string[], advice: string = "see --help"): string[] {
  if (words.length <= count) return words;
  throw new DelegateError(`unexpected argument ${quote(words[count])}: ${advice}`);
}

/** Runs a command on the arguments that follow its name. */
export async function callCommand(name: string, command: Command, invocation: Invocation): Promise<Reply> {
  const table = { ...command.flags, ...commonFlags };
  const { flags, words } = parseFlags(invocation.args, table);
  if (!flags.help) return await command.run({ words, flags, invocation } as never);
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
    const refused = error instanceof DelegateError;
    printError(`delegate: ${message}\n`);
    if (json) {
      print(
        `${
          JSON.stringify({
            error: {
              kind: !refused ? "internal" : EXIT_CODES[error.kind] === 1 ? error.kind : "usage",
              message,
              retryable: false,
            },
          })
        }\n`,
      );
    }
    return refused ? EXIT_CODES[error.kind] : 1;
  }
}
