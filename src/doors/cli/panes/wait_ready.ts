import { waitForKeyword } from "../../../mod.ts";
import type { FlagTable } from "../../../system/flags.ts";
import type { Call, Help, Reply } from "../command.ts";
import { checkUsage, parseSeconds, plainFailure } from "./shared.ts";

export const help: Help = {
  usage: "<pane> <keyword> [timeout=30] [poll=1] [delay=3]",
  about: "Waits until a pane's new output matches the keyword, a basic regular expression,\n" +
    "and then for the delay. Times are in seconds. A dialog is reported as blocked.",
  example: 'delegate pane wait-ready %3 "Ask anything" 60',
};

export const flags = {} satisfies FlagTable;

/** Waits for a keyword. */
export async function run({ words, invocation }: Call): Promise<Reply> {
  const usage = checkUsage("wait-ready", help, words, 2);
  if (usage) return usage;
  const [pane, keyword] = words;
  const timeout = words[2] || "30";
  const { ready, blocked } = await waitForKeyword(pane, keyword, {
    timeoutMs: parseSeconds(timeout, "timeout"),
    pollMs: Math.max(20, parseSeconds(words[3] || "1", "poll")),
    delayMs: parseSeconds(words[4] || "3", "delay"),
  }, invocation);
  if (ready) return { value: { ready }, text: "" };
  const cause = blocked ? `\n${blocked}` : "";
  return plainFailure("timeout", `Timeout: '${keyword}' not found in pane ${pane} after ${timeout}s${cause}`);
}
