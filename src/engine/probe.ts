import { type Failure, failure } from "../agents/failures.ts";
import type { Exit } from "../store/record.ts";
import { messageOf } from "../system/errors.ts";
import { decode } from "../system/text.ts";
import { after } from "../system/timers.ts";
import { startingDirectory } from "./environment.ts";
import type { Run } from "./open_run.ts";
import { supervise } from "./process/supervise.ts";

const PROBE_MS = 10_000;
const MAX_OUTPUT = 16_384;

/** A CLI, and the environment that it runs in. */
export interface Program {
  path: string;
  env: Record<string, string>;
}

/** What a short call to a CLI gave. `trouble` says in words how it failed. */
export interface Answer {
  stdout: string;
  stderr: string;
  exit?: Exit;
  trouble?: string;
}

/** Puts a short question to the CLI. It is given up after `limitMs`, on `giveUp`, or when the run is cancelled. */
export async function askCli(
  run: Run,
  program: Program,
  args: string[],
  limitMs: number,
  giveUp?: AbortSignal,
): Promise<Answer> {
  const output = { stdout: "", stderr: "" };
  const collect = (name: keyof typeof output) => (bytes: Uint8Array): void => {
    if (output[name].length < MAX_OUTPUT) output[name] += decode(bytes.subarray(0, MAX_OUTPUT));
  };
  if (run.hooks.signal?.aborted) return { ...output, trouble: "was cancelled" };
  using held = new DisposableStack();
  try {
    const sinks = { stdout: collect("stdout"), stderr: collect("stderr") };
    const child = supervise(run.containment, {
      ...program,
      args,
      cwd: startingDirectory(run),
      ...sinks,
      sparesStrays: true,
    });
    let late = false;
    const stop = (): void => {
      late = true;
      child.stop(0);
    };
    held.defer(after(limitMs, stop));
    for (const signal of [giveUp, run.hooks.signal]) {
      signal?.addEventListener("abort", stop);
      held.defer(() => signal?.removeEventListener("abort", stop));
    }
    const exit = await child.ended;
    if (late) return { ...output, trouble: "timed out" };
    return { ...output, exit, trouble: exit.code ? `failed with exit code ${exit.code}` : undefined };
  } catch (error) {
    return { ...output, trouble: `could not start (${messageOf(error)})` };
  }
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
    if (!answer.trouble) return { ...answer, version: answer.stdout.trim() || "unknown" };
    if (!answer.exit) break;
  }
  const message = `${agent.binary} version preflight ${answer.trouble}; the task was not dispatched`;
  return { ...answer, failure: failure(answer.trouble === "timed out" ? "timeout" : "preflight", message) };
}
