import { codexSandboxAdvice } from "../../engine/verdict/advice.ts";
import { checkTask, runTask } from "../../engine/run.ts";
import type { Outcome } from "../../engine/types.ts";
import { isInCodexSandbox } from "../../system/codex_sandbox.ts";
import { attempt, messageOf, UserError } from "../../system/errors.ts";
import { parseFlags } from "../../system/flags.ts";
import { listenForInterrupt } from "../../system/interrupt.ts";
import type { Invocation } from "../../system/invocation.ts";
import { join } from "../../system/path.ts";
import { print, printError } from "../../system/stdio.ts";
import { printable } from "../../system/text.ts";
import { chooseAgent, commonFlags, relayKeys, usage } from "./flags.ts";
import { artifactPaths, prepareOutDir, publish } from "./out_dir.ts";
import { abortedBy, finalText, resultOf, type Verdict, verdictOf } from "./result.ts";
import { summaryOf } from "./summary.ts";
import { type RelayTask, taskFromFlags } from "./task.ts";

function complain(message: string): void {
  printError(`relay: ${printable(message)}\n`);
}

async function runAndReport(task: RelayTask, signal: AbortSignal): Promise<number> {
  const write = (outcome: Outcome, verdict: Verdict): void =>
    publish(task.outDir!, finalText(task, outcome), resultOf(task, outcome, verdict));
  const stderrDecoder = new TextDecoder();
  const outcome = await runTask(task, {
    signal,
    // A caller that signals us may kill us next, so a first result is written at once.
    onStart: (started) =>
      signal.addEventListener("abort", () => attempt(() => write(started, abortedBy(signal.reason)))),
    onStderr: (bytes) => printError(printable(stderrDecoder.decode(bytes, { stream: true }))),
  });
  const verdict = verdictOf(task, outcome);
  if (outcome.record.error?.kind === "cli_missing") complain(outcome.record.error.message);
  try {
    write(outcome, verdict);
  } catch (error) {
    print(summaryOf(task, outcome, verdict));
    complain(`cannot write the result: ${messageOf(error)}`);
    return verdict.exitCode || 1;
  }
  print(summaryOf(task, outcome, verdict, join(task.outDir!, "result.json")));
  return verdict.exitCode;
}

/** The `relay` front door. Returns the exit code. */
export async function relay(invocation: Invocation): Promise<number> {
  let task: RelayTask | undefined;
  try {
    const agent = await chooseAgent(invocation);
    if (!agent && !invocation.args.some((arg) => arg === "-h" || arg === "--help")) {
      const keys = (await relayKeys()).join("|");
      throw new UserError(
        `no CLI is chosen: pass --implementer ${keys}, or run the relay in a <key>-delegate skill`,
      );
    }
    const { flags } = parseFlags(invocation.args, { ...commonFlags, ...agent?.flags }, { flagsOnly: true });
    if (!agent || flags.help) {
      print(await usage(agent));
      return 0;
    }
    task = await taskFromFlags(agent, flags);
    checkTask(task);
    const signal = listenForInterrupt(invocation.wrapperPid);
    const outDir = prepareOutDir(flags["out-dir"] as string | undefined, task);
    return await runAndReport(
      { ...task, outDir, ownFiles: artifactPaths(outDir), script: invocation.script },
      signal,
    );
  } catch (error) {
    complain(messageOf(error));
    if (task && !(error instanceof UserError) && isInCodexSandbox()) complain(codexSandboxAdvice(task.agent));
    return error instanceof UserError ? error.exitCode : 1;
  }
}
