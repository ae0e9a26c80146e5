import { waitForRuns } from "../../../mod.ts";
import { parseDuration } from "../../../system/duration.ts";
import type { FlagTable } from "../../../system/flags.ts";
import type { Call, Help, Reply } from "../command.ts";
import { EXIT_CODES, runReply } from "../output/reply.ts";

export const flags = {
  any: { help: "Return when the first of them ends." },
  timeout: { value: "D", help: "Give up after this long. The runs go on." },
} satisfies FlagTable;

export const help: Help = {
  usage: "RUN... [OPTIONS]",
  about:
    `Waits for runs to end, and shows them. Exits 0 only if they completed, and\n${EXIT_CODES.running} if one is still running.`,
  example: "delegate wait last --timeout 10m",
};

/** `delegate wait`. */
export async function run(
  { words, flags: { any, timeout }, invocation }: Call<typeof flags>,
): Promise<Reply> {
  const timeoutMs = timeout ? parseDuration(timeout, "--timeout") : undefined;
  const runs = await waitForRuns(words.length ? words : [""], { ...invocation, any, timeoutMs });
  const over = runs.filter(({ status }) => status !== "running");
  const replies = (any && over.length ? over : runs).map(runReply);
  return {
    value: words.length === 1 ? replies[0].value : replies.map(({ value }) => value),
    text: replies.map(({ text }) => text).join("\n"),
    exitCode: replies.find(({ exitCode }) => exitCode)?.exitCode,
  };
}
