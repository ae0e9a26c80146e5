import { steer } from "../../../mod.ts";
import { listenForInterrupt } from "../../../system/interrupt.ts";
import type { Call, Help, Reply } from "../command.ts";
import { withBrief } from "./brief.ts";

export const flags = {};

export const help: Help = {
  usage: "RUN [TEXT] [-]",
  about: "Gives a live run's worker a message, and returns once it has it. Claude Code\n" +
    "takes it in mid-turn. Any other CLI is stopped and resumed with it.",
  example: 'delegate steer last "leave the public API as it is"',
};

/** `delegate steer`. */
export function run({ words: [ref, ...words], invocation }: Call): Promise<Reply> {
  return withBrief(ref ? words : ["none"], undefined, async (text) => {
    const { id } = await steer(ref, text, {
      ...invocation,
      signal: listenForInterrupt(invocation.wrapperPid),
    });
    return { value: { id, delivered: true }, text: `The worker of run ${id} has the message.\n` };
  });
}
