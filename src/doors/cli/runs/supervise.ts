// The hidden command behind `--detach`, and behind each task of a batch.
import type { RunHooks } from "../../../engine/types.ts";
import type { FlagTable } from "../../../system/flags.ts";
import { listenForInterrupt } from "../../../system/interrupt.ts";
import { print } from "../../../system/stdio.ts";
import { decode } from "../../../system/text.ts";
import { MAX_TEXT_BYTES, readUserBytes } from "../../../system/user_text.ts";
import type { Call, Help, Reply } from "../command.ts";
import { carryOut } from "../../../runs/execute.ts";

export const flags: FlagTable = {};

export const help: Help = {
  usage: "",
  about: "Supervises the run that stdin describes. For Delegate's own use.",
  example: "delegate run --detach TEXT",
};

/** Runs the order, or the batch's plan, on stdin. Its first line of output names the run. */
export async function run({ invocation }: Call): Promise<Reply> {
  // Escaping can make a brief six times as long.
  const order = JSON.parse(decode(readUserBytes(undefined, "the order", 7 * MAX_TEXT_BYTES)));
  const hooks: RunHooks = {
    signal: listenForInterrupt(invocation.wrapperPid),
    onStart: ({ record: { id }, dir }) => print(`${JSON.stringify({ id, dir })}\n`),
  };
  const { record } = order.plan
    ? await (await import("../../../batch/run.ts")).conductBatch(order.plan, hooks)
    : await carryOut(order, hooks);
  return { value: record.status, text: "" };
}
