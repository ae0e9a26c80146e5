import { liveRuns, waitForRuns } from "../../../mod.ts";
import { parseDuration } from "../../../system/duration.ts";
import type { FlagTable } from "../../../system/flags.ts";
import { atMost, type Call, type Help, type Reply } from "../command.ts";
import { runReply, STATUS_EXIT_CODES } from "../output/reply.ts";

export const flags = {
  all: { help: "Wait for every live run of this repository." },
  any: { help: "Return when the first of them ends." },
  timeout: { value: "D", help: "Give up after this long. The runs go on." },
} satisfies FlagTable;

export const help: Help = {
  usage: "RUN... [OPTIONS]",
  about:
    `Waits for runs to end, and shows them. Exits 0 only if they completed, and\n${STATUS_EXIT_CODES.running} if one is still running.`,
  example: "delegate wait last --timeout 10m",
};

/** `delegate wait`. */
export async function run(
  { words, flags: { all, any, timeout }, invocation }: Call<typeof flags>,
): Promise<Reply> {
  const timeoutMs = timeout ? parseDuration(timeout, "--timeout") : undefined;
  if (all) atMost(0, words, "name runs or pass --all, not both");
  const refs = all ? await liveRuns(invocation) : words.length ? words : [""];
  if (!refs.length) return { value: [], text: "No run is running.\n" };
  const runs = await waitForRuns(refs, { ...invocation, any, timeoutMs });
  const over = runs.filter(({ status }) => status !== "running");
  const replies = (any && over.length ? over : runs).map(runReply);
  return {
    value: words.length === 1 ? replies[0].value : replies.map(({ value }) => value),
    text: replies.map(({ text }) => text).join("\n"),
    exitCode: replies.find(({ exitCode }) => exitCode)?.exitCode,
  };
}
