import { type Failure, failure } from "../../agents/failures.ts";
import type { Agent, Settings } from "../../agents/types.ts";
import { environmentFor, startingDirectory } from "./environment.ts";
import type { Run } from "../open_run.ts";
import { type Answer, ask } from "../../process/ask.ts";

/** How long a short question may take. */
export const PROBE_MS = 10_000;
const MAX_VERSION = 1000;

/** Puts a short question to a program. */
export type Asker = (path: string, args: string[], limitMs?: number) => Promise<Answer>;

/** A CLI's answer to the question of its version. */
export type VersionAnswer = Answer & { version?: string; failure?: Failure };

/** Asks in the worker's directory and environment, and gives up when the run is cancelled. */
export function askerFor(run: Run): Asker {
  const where = { cwd: startingDirectory(run), env: environmentFor(run, {}) };
  return (path, args, limitMs = Math.min(PROBE_MS, run.task.timeoutMs ?? PROBE_MS)) =>
    ask(run.containment, { path, args, ...where }, limitMs, [run.hooks.signal]);
}

/** Asks the CLI for its version, which also shows that it can start. */
export async function probeVersion(
  agent: Agent,
  settings: Settings,
  path: string,
  ask: Asker,
): Promise<VersionAnswer> {
  let answer!: Answer;
  for (const args of agent.versionArgs ?? [["--version"]]) {
    answer = await ask(path, [...agent.scriptArgs?.(settings) ?? [], ...args]);
    if (!answer.trouble) {
      return { ...answer, version: answer.stdout.trim().slice(0, MAX_VERSION) || "unknown" };
    }
    if (!answer.exit) break;
  }
  const message = `${agent.binary} version preflight ${answer.trouble}; the task was not dispatched`;
  return { ...answer, failure: failure(answer.timedOut ? "timeout" : "preflight", message) };
}
