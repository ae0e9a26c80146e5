import { DelegateError } from "./errors.ts";
import { breakLines } from "./layout.ts";
import { quote } from "./text.ts";

/** What a value must be: one of a list, or a match of a pattern. */
export interface ValueRule {
  allowed?: readonly string[] | RegExp;
  /** The pattern in words, for the error. */
  rule?: string;
}

/** One `--flag`. Without `value` it is a switch. */
export interface Flag extends ValueRule {
  /** The value's placeholder in help text, such as `DIR`. */
  value?: string;
  repeatable?: true;
  short?: string;
  help: string;
}

/** Flags by their name without the dashes. Declare one with `satisfies`, so that its values get their types. */
export type FlagTable = Record<string, Flag>;

type ValueOf<F> = F extends { repeatable: true } ? string[]
  : F extends { value: string } ? string
  : "value" extends keyof F ? true | string | string[]
  : true;

/** The flags that were given: `true` for a switch, a list for a repeatable flag, else the last value. */
export type Flags<T extends FlagTable = FlagTable> = { [Name in keyof T]?: ValueOf<T[Name]> };

/** Refuses a value that breaks a rule; `label` says where it came from. */
export function checkValue(label: string, { allowed, rule }: ValueRule, value: string): void {
  if (value === "") throw new DelegateError(`${label} requires a value, and got an empty one`);
  if (!allowed || (allowed instanceof RegExp ? allowed.test(value) : allowed.includes(value))) return;
  const wanted = allowed instanceof RegExp ? rule : `must be one of: ${allowed.join(", ")}`;
  throw new DelegateError(`invalid ${label} ${quote(value)}: it ${wanted}`);
}

/**
 * Splits arguments into flags and words. `node:util`'s `parseArgs` would load too slowly for a run's budget.
 * With `flagsOnly`, as the relays have it, a word or `--flag=value` is an unknown option.
 */
export function parseFlags<T extends FlagTable>(
  args: string[],
  table: T,
  { flagsOnly = false }: { flagsOnly?: boolean } = {},
): { flags: Flags<T>; words: string[] } {
  const given: Flags = {};
  const flags = given as Flags<T>;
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
    if (!name) {
      throw new DelegateError(`unknown option: ${quote(head).slice(1, -1)} (--help lists the options)`);
    }
    const flag = table[name];
    if (!flag.value) {
      if (attached !== undefined) throw new DelegateError(`${head} takes no value`);
      given[name] = true;
      continue;
    }
    const value = attached ?? args[++at];
    // `--model --read-only` has lost its value; taking the flag as one would drop a safety setting.
    if (value === undefined || (attached === undefined && nameOf(value))) {
      throw new DelegateError(`${head} requires a value`);
    }
    checkValue(head, flag, value);
    if (flag.repeatable) ((given[name] ??= []) as string[]).push(value);
    else given[name] = value;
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
