// What all the scripts share: positional arguments, variables, and one way to end.
import type { Env } from "../../system/context.ts";
import { DelegateError } from "../../system/errors.ts";
import { type Invocation, scriptName } from "../../system/invocation.ts";
import { print, printError } from "../../system/stdio.ts";
import { printable, quote } from "../../system/text.ts";
import { describeError } from "./exit_codes.ts";

/** What a script prints, less the final newline, and its exit code if that is not 0. */
export type Printed = string | { text: string; exitCode: number };

/** One script. */
export type Script = (invocation: Invocation) => Printed | Promise<Printed>;

/** The arguments, if there are as many as `usage` has names outside brackets. */
export function positionals({ args, script }: Invocation, usage: string): string[] {
  const required = usage.split(" ").filter((name) => !name.startsWith("[")).length;
  if (args.length >= required && args[0] !== "--help") return args;
  throw new DelegateError(`usage: ${scriptName(script)}.sh ${usage}`);
}

/** A whole number from the environment, or its default where it is unset or empty. */
export function numberSetting(name: string, usual: number, env: Env): number {
  const text = env[name]?.trim();
  if (!text) return usual;
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new DelegateError(`invalid ${name} ${quote(text)}: it must be a whole number`);
}

/** Runs the script that we were called as, or else the first of `scripts`. Returns the exit code. */
export async function runScript(scripts: Record<string, Script>, invocation: Invocation): Promise<number> {
  const name = scriptName(invocation.script);
  try {
    const printed = await (Object.hasOwn(scripts, name) ? scripts[name] : Object.values(scripts)[0])(
      invocation,
    );
    const { text, exitCode } = typeof printed === "string" ? { text: printed, exitCode: 0 } : printed;
    // A pipe gets the worker's text exactly; a terminal must not be driven by it.
    print(`${Deno.stdout.isTerminal() ? printable(text) : text}\n`);
    return exitCode;
  } catch (error) {
    const { text, exitCode } = describeError(error);
    printError(`${name}: ${text}\n`);
    return exitCode;
  }
}
