import { type Failure, failure } from "../agents/failures.ts";
import type { Exit } from "../store/record.ts";
import { messageOf } from "../system/errors.ts";
import { decode } from "../system/text.ts";
import { after } from "../system/timers.ts";
import type { Run } from "./open_run.ts";
import { supervise, type Supervised } from "./process/supervise.ts";

const PROBE_MS = 10_000;
const MAX_OUTPUT = 4096;

/** What asking a CLI for its version gave. */
export interface Probed {
  version?: string;
  failure?: Failure;
  exit?: Exit;
  stderr: string;
}

/** A version probe under way. */
export interface Probe {
  answer: Promise<Probed>;
  /** Gives up on it after `ms` more. */
  limit(ms: number): void;
}

/** Asks the CLI for its version, which also shows that it can start. */
export function startProbe(
  { task, hooks, containment }: Run,
  path: string,
  env: Record<string, string>,
): Probe {
  const output = { stdout: "", stderr: "" };
  const collect = (name: keyof typeof output) => (bytes: Uint8Array): void => {
    if (output[name].length < MAX_OUTPUT) output[name] += decode(bytes.subarray(0, MAX_OUTPUT));
  };
  const refusal = (kind: "timeout" | "preflight", what: string): Failure =>
    failure(kind, `${task.agent.binary} version preflight ${what}; the task was not dispatched`);
  let child: Supervised | undefined;
  let gaveUp = false;
  const giveUp = (): void => {
    gaveUp = true;
    child?.stop(0);
  };
  const ask = async (): Promise<Probed> => {
    const cancelLimit = after(Math.min(PROBE_MS, task.timeoutMs ?? PROBE_MS), giveUp);
    hooks.signal?.addEventListener("abort", giveUp);
    try {
      const sinks = { stdout: collect("stdout"), stderr: collect("stderr") };
      child = supervise(containment, {
        path,
        args: ["--version"],
        cwd: task.cwd,
        env,
        ...sinks,
        sparesStrays: true,
      });
      const exit = await child.ended;
      if (gaveUp) return { ...output, failure: refusal("timeout", "timed out") };
      if (exit.code !== 0) {
        return { ...output, exit, failure: refusal("preflight", `failed with exit code ${exit.code}`) };
      }
      return { ...output, version: output.stdout.trim() || "unknown" };
    } catch (error) {
      return { ...output, failure: refusal("preflight", `could not start (${messageOf(error)})`) };
    } finally {
      cancelLimit();
      hooks.signal?.removeEventListener("abort", giveUp);
    }
  };
  return { answer: ask(), limit: (ms) => void after(ms, giveUp) };
}
