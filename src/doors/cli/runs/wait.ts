import { runEnded } from "../../../store/live.ts";
import { readRecord } from "../../../store/read.ts";
import { parseDuration } from "../../../system/duration.ts";
import type { FlagTable } from "../../../system/flags.ts";
import { within } from "../../../system/timers.ts";
import { findRun } from "../../../runs/find.ts";
import type { Call, Help, Reply } from "../command.ts";
import { EXIT_CODES, runReply } from "../output/reply.ts";

export const flags: FlagTable = {
  any: { help: "Return when the first of them ends." },
  timeout: { value: "D", help: "Give up after this long. The runs go on." },
};

export const help: Help = {
  usage: "RUN... [OPTIONS]",
  about:
    `Waits for runs to end, and shows them. Exits 0 only if they completed, and\n${EXIT_CODES.running} if one is still running.`,
  example: "delegate wait last --timeout 10m",
};

/** `delegate wait`. */
export async function run({ words, flags }: Call): Promise<Reply> {
  const limit = flags.timeout && parseDuration(flags.timeout as string, "--timeout");
  const found = [];
  for (const ref of words.length ? words : [undefined]) found.push(await findRun(ref));
  const endings = found.map(({ dir }) => runEnded(dir));
  const ended: Promise<unknown> = flags.any ? Promise.race(endings) : Promise.all(endings);
  await (limit ? within(limit, ended) : ended);
  const runs = found.map((run) => ({ ...run, record: readRecord(run.dir) ?? run.record }));
  const over = runs.filter(({ record }) => record.status !== "running");
  const replies = (flags.any && over.length ? over : runs).map(runReply);
  return {
    value: words.length === 1 ? replies[0].value : replies.map(({ value }) => value),
    text: replies.map(({ text }) => text).join("\n"),
    exitCode: replies.find(({ exitCode }) => exitCode)?.exitCode,
  };
}
