import { UserError } from "./errors.ts";
import { breakLines } from "./layout.ts";
import { quote } from "./text.ts";

/** One `--flag`. Without `value` it is a switch. */
export interface Flag {
  /** The value's placeholder in help text, such as `DIR`. */
  value?: string;
  /** What the value must be: one of a list, or a match of a pattern. */
  allowed?: readonly string[] | RegExp;
  /** The pattern in words, for the error. */
  rule?: string;
  repeatable?: boolean;
  short?: string;
  help: string;
}

/** Flags by their name without the dashes. */
export type FlagTable = Record<string, Flag>;

/** The flags that were given: `true` for a switch, a list for a repeatable flag, else the last value. */
export type FlagValues = Record<string, true | string | string[] | undefined>;

/** Refuses a value that `flag` does not allow; `label` says where it came from. */
export function checkFlagValue(label: string, { allowed, rule }: Flag, value: string): void {
  if (value === "") throw new UserError(`${label} requires a value, and got an empty one`);
  if (!allowed || (allowed instanceof RegExp ? allowed.test(value) : allowed.includes(value))) return;
  const wanted = allowed instanceof RegExp ? rule : `must be one of: ${allowed.join(", ")}`;
  throw new UserError(`invalid ${label} ${quote(value)}: it ${wanted}`);
}

/**
 * Splits arguments into flags and words. `node:util`'s `parseArgs` would load too slowly for a run's budget.
 * With `flagsOnly`, as the relays have it, a word or `--flag=value` is an unknown option.
 */
export function parseFlags(
  args: string[],
  table: FlagTable,
  { flagsOnly = false }: { flagsOnly?: boolean } = {},
): { flags: FlagValues; words: string[] } {
  const flags: FlagValues = {};
  const words: string[] = [];
  const nameOf = (arg: string): string | undefined =>
    Object.keys(table).find((name) => arg === `--${name}` || arg === table[name].short);
  for (let at = 0; at < args.length; at++) {
    const arg = args[at];
    if (!flagsOnly && arg === "--") return { flags, words: [...words, ...args.slice(at + 1)] };
    if (!flagsOnly && !/^--?[A-Za-z][\w-]*(=|$)/.test(arg)) {
      words.push(arg);
      continue;
    }
    const [head, attached] = flagsOnly ? [arg] : arg.split(/=(.*)/s);
    const name = nameOf(head);
    if (!name) throw new UserError(`unknown option: ${quote(head).slice(1, -1)} (--help lists the options)`);
    const flag = table[name];
    if (!flag.value) {
      if (attached !== undefined) throw new UserError(`${head} takes no value`);
      flags[name] = true;
      continue;
    }
    const value = attached ?? args[++at];
    // `--model --read-only` has lost its value; taking the flag as one would drop a safety setting.
    if (value === undefined || (attached === undefined && nameOf(value))) {
      throw new UserError(`${head} requires a value`);
    }
    checkFlagValue(head, flag, value);
    if (flag.repeatable) ((flags[name] ??= []) as string[]).push(value);
    else flags[name] = value;
  }
  return { flags, words };
}

/** The flags as aligned lines of help, wrapped for an 80-column terminal. */
export function describeFlags(table: FlagTable): string {
  return Object.entries(table).map(([name, { short, value, help }]) => {
    const label = `  ${short ? `${short}, ` : ""}--${name}${value ? ` ${value}` : ""}`;
    const indent = `\n${" ".repeat(26)}`;
    const text = breakLines(help, 53).join(indent);
    return label.length < 25 ? label.padEnd(26) + text : label + indent + text;
  }).join("\n");
}
