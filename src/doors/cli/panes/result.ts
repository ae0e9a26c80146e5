import { paneResult } from "../../../mod.ts";
import type { FlagTable } from "../../../system/flags.ts";
import { printError } from "../../../system/stdio.ts";
import { oneLine, printable } from "../../../system/text.ts";
import type { Call, Help, Reply } from "../command.ts";
import { checkUsage } from "./shared.ts";

export const help: Help = {
  usage: "<dir|pane>",
  about: "Prints output.md, else the worker's last answer, else its screen. Says on stderr\n" +
    "if the task is not done, and exits 1 if it failed or left nothing.",
  example: "delegate pane result %3",
};

export const flags = {} satisfies FlagTable;

/** Prints a session's result. */
export function run({ words, invocation }: Call): Reply {
  const usage = checkUsage("result", help, words, 1);
  if (usage) return usage;
  const result = paneResult(words[0], invocation);
  const { dir, state, reason, source, text } = result;
  if (state !== "done") printError(`${state}: ${oneLine(reason ?? "no task has finished", 1000)}\n`);
  if (!source) printError(`the last task left no report, answer or screen in ${dir}\n`);
  return { value: result, text: printable(text), exitCode: state === "failed" || !source ? 1 : 0 };
}
