import { checkRequest, execute, type Outcome, resolve } from "../../mod.ts";
import { callerSandboxAdvice } from "../../system/caller_sandbox.ts";
import { bestEffort, DelegateError, EXIT_CODES, messageOf } from "../../system/errors.ts";
import { parseFlags } from "../../system/flags.ts";
import { listenForInterrupt } from "../../system/interrupt.ts";
import type { Invocation } from "../../system/invocation.ts";
import { join } from "../../system/path.ts";
import { print, printError } from "../../system/stdio.ts";
import { printable } from "../../system/text.ts";
import { readBrief } from "../../system/user_text.ts";
import { chooseProfile, relayKeys } from "./choose.ts";
import { commonFlags } from "./flags.ts";
import { artifactPaths, prepareOutDir, publish } from "./out_dir.ts";
import type { RelayCall, RelayProfile } from "./profile.ts";
import { abortedBy, finalText, resultOf, type Verdict, verdictOf } from "./result.ts";
import { settingsFrom } from "./settings.ts";
import { summaryOf } from "./summary.ts";
import { usage } from "./usage.ts";

function complain(message: string): void {
  printError(`relay: ${printable(message)}\n`);
}

async function runAndReport(call: RelayCall, invocation: Invocation, signal: AbortSignal): Promise<number> {
  const { profile, request, outDir } = call;
  const write = (outcome: Outcome, verdict: Verdict): void =>
    publish(outDir, finalText(profile, outcome), resultOf(call, outcome, verdict));
  const stderrDecoder = new TextDecoder();
  const outcome = await execute(request, {
    door: "relay",
    script: invocation.script,
    outDir,
    listsDirtyFiles: true,
    ownFiles: artifactPaths(outDir),
    versionProbe: profile.versionProbe ?? "required",
    signal,
    // A caller that signals us may kill us next, so a first result is written at once.
    onStart: (started) =>
      signal.addEventListener("abort", () => bestEffort(() => write(started, abortedBy(signal.reason)))),
    onStderr: (bytes) => printError(printable(stderrDecoder.decode(bytes, { stream: true }))),
  }, invocation);
  const verdict = verdictOf(profile, outcome);
  if (outcome.record.error?.kind === "cli_missing") complain(outcome.record.error.message);
  try {
    write(outcome, verdict);
  } catch (error) {
    print(summaryOf(call, outcome, verdict));
    complain(`cannot write the result: ${messageOf(error)}`);
    return verdict.exitCode || 1;
  }
  print(summaryOf(call, outcome, verdict, join(outDir, "result.json")));
  return verdict.exitCode;
}

async function answer(profile: RelayProfile | undefined, invocation: Invocation): Promise<number> {
  if (!profile && !invocation.args.some((arg) => arg === "-h" || arg === "--help")) {
    const keys = (await relayKeys()).join("|");
    throw new DelegateError(
      `no CLI is chosen: pass --implementer ${keys}, or run the relay in a <key>-delegate skill`,
    );
  }
  const { flags } = parseFlags(invocation.args, { ...profile?.flags, ...commonFlags }, { flagsOnly: true });
  if (!profile || flags.help) {
    print(await usage(profile));
    return 0;
  }
  const timeout = typeof profile.timeout === "function" ? profile.timeout(flags) : profile.timeout;
  const asked = settingsFrom(profile, flags, invocation);
  const settings = await resolve(asked, invocation);
  profile.check?.(settings, flags);
  // The brief is read last, so a wrong flag never waits on stdin.
  const request = { ...settings, timeout: settings.timeout ?? timeout, task: readBrief(flags.brief) };
  await checkRequest(request, invocation);
  const signal = listenForInterrupt(invocation.wrapperPid);
  const outDir = prepareOutDir(flags["out-dir"], request, invocation);
  return await runAndReport({ profile, asked, request, outDir }, invocation, signal);
}

/** The `relay` door. Returns the exit code. */
export async function relay(invocation: Invocation): Promise<number> {
  try {
    return await answer(await chooseProfile(invocation), invocation);
  } catch (error) {
    complain(messageOf(error));
    if (error instanceof DelegateError) return EXIT_CODES[error.kind];
    const advice = callerSandboxAdvice(invocation.env);
    if (advice) complain(advice);
    return 1;
  }
}
