import { sendToPane } from "../../../mod.ts";
import type { FlagTable } from "../../../system/flags.ts";
import { readBrief } from "../../../system/user_text.ts";
import type { Call, Help, Reply } from "../command.ts";
import { checkUsage } from "./shared.ts";

export const help: Help = {
  usage: "<pane> <text...>",
  about: "Submits the text to a pane as one message, and confirms that on its screen.\n" +
    "Types nothing into a dialog or an unsent draft. Put -- before text that looks\nlike an option.",
  example: 'delegate pane send %3 "Now add a test for it"',
};

export const flags = {
  brief: { value: "FILE", help: "Send this file's text, after any words" },
} satisfies FlagTable;

/** Sends one message. */
export async function run(call: Call<typeof flags>): Promise<Reply> {
  const { words, flags, invocation } = call;
  const [target, ...text] = words;
  const parts = [text.join(" "), flags.brief ? readBrief(flags.brief) : ""];
  const message = parts.filter(Boolean).join("\n\n");
  return checkUsage("send", help, [target, message], 2) ??
    { value: { pane: await sendToPane(target, message, invocation) }, text: "" };
}
