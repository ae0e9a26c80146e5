// The hidden command behind `--detach`, the API's `start`, and each task of a batch.
import { supervise } from "../../../mod.ts";
import { listenForInterrupt } from "../../../system/interrupt.ts";
import { print } from "../../../system/stdio.ts";
import { decode } from "../../../system/text.ts";
import { MAX_TEXT_BYTES, readUserBytes } from "../../../system/user_text.ts";
import type { Call, Help, Reply } from "../command.ts";

export const flags = {};

export const help: Help = {
  usage: "",
  about: "Supervises the run that stdin describes. For Delegate's own use.",
  example: "delegate run --detach TEXT",
};

/** Runs the order on stdin. */
export async function run({ invocation }: Call): Promise<Reply> {
  // Escaping can make a brief six times as long.
  const order = JSON.parse(decode(readUserBytes(undefined, "the order", 7 * MAX_TEXT_BYTES)));
  await supervise(order, listenForInterrupt(invocation.wrapperPid), print);
  return { value: null, text: "" };
}
