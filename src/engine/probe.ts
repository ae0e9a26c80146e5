import { type Failure, failure } from "../agents/failures.ts";
import { startingDirectory } from "./environment.ts";
import type { Run } from "./open_run.ts";
import { type Answer, ask } from "./process/ask.ts";

const PROBE_MS = 10_000;
const MAX_VERSION = 1000;

/** A CLI, and the environment that it runs in. */
export interface Program {
  path: string;
  env: Record<string, string>;
}

/** Puts a short question to the CLI. It is given up after `limitMs`, on `giveUp`, or when the run is cancelled. */
export function askCli(
  run: Run,
  program: Program,
  args: string[],
  limitMs: number,
  giveUp?: AbortSignal,
): Promise<Answer> {
  const spec = { ...program, args, cwd: startingDirectory(run) };
  return ask(run.containment, spec, limitMs, [giveUp, run.hooks.signal]);
}

/** Asks the CLI for its version, which also shows that it can start. */
export async function probeVersion(
  run: Run,
  program: Program,
  giveUp?: AbortSignal,
): Promise<Answer & { version?: string; failure?: Failure }> {
  const { agent, timeoutMs = PROBE_MS } = run.task;
  const deadline = Date.now() + Math.min(PROBE_MS, timeoutMs);
  let answer!: Answer;
  for (const args of agent.versionArgs ?? [["--version"]]) {
    const all = [...agent.scriptArgs?.(run.task) ?? [], ...args];
    answer = await askCli(run, program, all, Math.max(0, deadline - Date.now()), giveUp);
    if (!answer.trouble) {
      return { ...answer, version: answer.stdout.trim().slice(0, MAX_VERSION) || "unknown" };
    }
    if (!answer.exit) break;
  }
  const message = `${agent.binary} version preflight ${answer.trouble}; the task was not dispatched`;
  return { ...answer, failure: failure(answer.timedOut ? "timeout" : "preflight", message) };
}
