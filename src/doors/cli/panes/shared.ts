import { PaneError } from "../../../mod.ts";
import type { Flag } from "../../../system/flags.ts";
import { printError } from "../../../system/stdio.ts";
import { printable, quote } from "../../../system/text.ts";
import type { Help, Reply } from "../command.ts";

/** The deadline of a pane's task. */
export const timeoutFlag = {
  value: "D",
  help: "Report a task as failed after this long (default DELEGATE_PANE_TIMEOUT, else 2h)",
} satisfies Flag;

/** A failure in the scripts' own words, with no prefix of ours. */
export function plainFailure(kind: string, message: string): Reply {
  printError(`${printable(message)}\n`);
  return { value: { error: { kind, message, retryable: false } }, text: "", exitCode: 1 };
}

/** The usage, unless the first `count` words are there. An empty one would make tmux take the focused pane. */
export function checkUsage(name: string, help: Help, words: string[], count: number): Reply | undefined {
  if (words.slice(0, count).filter(Boolean).length === count && !/^(-h|--help)$/.test(words[0])) return;
  return plainFailure("usage", `Usage: delegate pane ${name} ${help.usage}\nExample: ${help.example}`);
}

/** Milliseconds from a number of seconds, such as `30` or `0.5`. */
export function parseSeconds(text: string, label: string): number {
  if (/^(\d{1,6}(\.\d*)?|\.\d+)$/.test(text)) return Number(text) * 1000;
  throw new PaneError(`invalid ${label} ${quote(text)}: give seconds, such as 30 or 0.5`);
}
