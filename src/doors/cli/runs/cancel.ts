import { requestCancel, runEnded } from "../../../store/live.ts";
import { readRecord } from "../../../store/read.ts";
import { UserError } from "../../../system/errors.ts";
import type { FlagTable } from "../../../system/flags.ts";
import { within } from "../../../system/timers.ts";
import { atMost, findRun } from "../../../runs/find.ts";
import type { Call, Help, Reply } from "../command.ts";
import { runReply } from "../output/reply.ts";

const PATIENCE_MS = 60_000;

export const flags: FlagTable = {};

export const help: Help = {
  usage: "RUN",
  about: "Stops a run and all that it started. Its edits stay, and undo takes them back.",
  example: "delegate cancel last",
};

/** `delegate cancel`. */
export async function run({ words }: Call): Promise<Reply> {
  const { id, dir, record: before } = await findRun(atMost(1, words)[0]);
  if (before.status === "running") requestCancel(dir);
  await within(PATIENCE_MS, runEnded(dir));
  const record = readRecord(dir) ?? before;
  if (record.status === "running") {
    throw new UserError(`run ${id} was asked to stop and has not: is its supervisor suspended?`, 1);
  }
  return { ...runReply({ id, dir, record }), exitCode: 0 };
}
