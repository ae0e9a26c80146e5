import { verify } from "../../../mod.ts";
import type { FlagTable } from "../../../system/flags.ts";
import { listenForInterrupt } from "../../../system/interrupt.ts";
import { atMost, type Call, type Help, type Reply } from "../command.ts";
import { runReply } from "../output/reply.ts";
import { allowFlags, grantsFrom, turnFlags } from "./flags.ts";

export const flags = {
  verify: { ...turnFlags.verify, help: "A check to run in place of the run's own. Repeatable." },
  "verify-unsandboxed": turnFlags["verify-unsandboxed"],
  "allow-test-edits": turnFlags["allow-test-edits"],
  ...allowFlags,
} satisfies FlagTable;

export const help: Help = {
  usage: "RUN [OPTIONS]",
  about: "Runs a finished run's checks again, with no worker, and updates its status.",
  example: "delegate verify last",
};

/** `delegate verify`. */
export async function run({ words, flags: given, invocation }: Call<typeof flags>): Promise<Reply> {
  const checked = await verify(atMost(1, words, "verify takes one run")[0], {
    ...invocation,
    ...grantsFrom(given),
    verify: given.verify,
    verifyUnsandboxed: given["verify-unsandboxed"],
    allowTestEdits: given["allow-test-edits"],
    signal: listenForInterrupt(invocation.wrapperPid),
  });
  const reply = runReply(checked);
  // A run that failed for another reason keeps its status, and its own exit code.
  return {
    ...reply,
    exitCode: reply.exitCode || Number(checked.checks.some(({ exitCode }) => exitCode !== 0)),
  };
}
