import { type Failure, failure } from "../../agents/failures.ts";
import type { Agent, Program } from "../../agents/types.ts";
import type { Answer } from "../../process/ask.ts";

/** How long a short question may take. */
export const PROBE_MS = 10_000;
const MAX_VERSION = 1000;

/** Puts a short question to a program. */
export type Asker = (program: Program, args: string[], limitMs?: number) => Promise<Answer>;

/** A CLI's answer to the question of its version. */
export type VersionAnswer = Answer & { version?: string; failure?: Failure };

/** Asks the CLI for its version, which also shows that it can start. */
export async function probeVersion(agent: Agent, program: Program, ask: Asker): Promise<VersionAnswer> {
  let answer!: Answer;
  for (const args of program.versionArgs ?? [["--version"]]) {
    answer = await ask(program, args);
    if (!answer.error) return { ...answer, version: answer.stdout.trim().slice(0, MAX_VERSION) || "unknown" };
    if (!answer.exit) break;
  }
  const message = `${agent.binary} version preflight ${answer.error}; the task was not dispatched`;
  return { ...answer, failure: failure(answer.timedOut ? "timeout" : "preflight", message) };
}
