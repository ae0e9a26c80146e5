import { diagnose, selfTest, type Trial } from "../../../mod.ts";
import { parseDuration } from "../../../system/duration.ts";
import { DelegateError } from "../../../system/errors.ts";
import type { FlagTable } from "../../../system/flags.ts";
import { exitCodeFor, listenForInterrupt } from "../../../system/interrupt.ts";
import { printError } from "../../../system/stdio.ts";
import { quote } from "../../../system/text.ts";
import type { Call, Help, Reply } from "../command.ts";
import { describeDiagnosis } from "./describe_diagnosis.ts";

export const help: Help = {
  usage: "[OPTIONS]",
  about: "Checks the agent CLIs and their logins, the programs that Delegate needs, the\n" +
    "installed skills and Codex's settings, and gives the fix for each problem.\n" +
    "It changes nothing, and shows no secret. It exits 1 if it finds a problem.",
  example: "delegate doctor",
};

export const flags = {
  "self-test": { help: "Try Claude Code and Codex on a scripted model, in a scratch repository" },
  timeout: { value: "D", help: "How long each program may take to answer (default: 10s)" },
} satisfies FlagTable;

function trialsReply(trials: Trial[]): Reply {
  const ok = trials.every(({ holds }) => holds);
  const lines = trials.map(({ agent, promise, holds, detail }) =>
    `${holds ? "ok    " : "FAILED"}  ${agent.padEnd(6)}  ${promise}${detail ? `: ${detail}` : ""}\n`
  );
  return { value: { ok, trials }, text: lines.join(""), exitCode: Number(!ok) };
}

/** Examines this machine, the current repository and the home directory. */
export async function run(call: Call<typeof flags>): Promise<Reply> {
  const { words, flags, invocation } = call;
  if (words.length) throw new DelegateError(`doctor takes no arguments, and got ${quote(words[0])}: drop it`);
  if (flags["self-test"]) return trialsReply(await selfTest(invocation));
  const limitMs = parseDuration(flags.timeout ?? "10s", "--timeout");
  const signal = listenForInterrupt(invocation.wrapperPid);
  const diagnosis = await diagnose({ limitMs, signal }, invocation);
  if (signal.aborted) {
    const error = { kind: "cancelled", message: `doctor was stopped by ${signal.reason}`, retryable: false };
    printError(`delegate: ${error.message}\n`);
    return { value: { error }, text: "", exitCode: exitCodeFor(signal.reason) };
  }
  return { value: diagnosis, text: describeDiagnosis(diagnosis), exitCode: diagnosis.ok ? 0 : 1 };
}
