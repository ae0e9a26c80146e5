import { readInput } from "../../../panes/input.ts";
import { showsKeyword, waitUntilReady } from "../../../panes/ready.ts";
import { look } from "../../../panes/screen.ts";
import { Blocked } from "../../../panes/submit.ts";
import type { FlagTable } from "../../../system/flags.ts";
import type { Call, Help, Reply } from "../command.ts";
import { checkUsage, parseSeconds, plainFailure } from "./shared.ts";

export const help: Help = {
  usage: "<pane> <keyword> [timeout=30] [poll=1] [delay=3]",
  about: "Waits until a pane's new output matches the keyword, a basic regular expression,\n" +
    "and then for the delay. Times are in seconds. A dialog is reported as blocked.",
  example: 'delegate pane wait-ready %3 "Ask anything" 60',
};

export const flags: FlagTable = {};

/** Waits for a keyword. */
export async function run({ words }: Call): Promise<Reply> {
  const usage = checkUsage("wait-ready", help, words, 2);
  if (usage) return usage;
  const [pane, keyword] = words;
  const timeout = words[2] || "30";
  const isReady = await waitUntilReady(pane, showsKeyword(keyword), {
    timeoutMs: parseSeconds(timeout, "timeout"),
    pollMs: Math.max(20, parseSeconds(words[3] || "1", "poll")),
    delayMs: parseSeconds(words[4] || "3", "delay"),
  });
  if (isReady) return { value: { ready: true }, text: "" };
  const input = readInput(look(pane));
  const cause = input.state === "dialog" ? `\n${new Blocked(pane, input).message}` : "";
  return plainFailure("timeout", `Timeout: '${keyword}' not found in pane ${pane} after ${timeout}s${cause}`);
}
