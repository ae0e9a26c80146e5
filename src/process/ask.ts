import { formatDuration } from "../system/duration.ts";
import { isRefusal, messageOf } from "../system/errors.ts";
import { decode } from "../system/text.ts";
import { after } from "../system/timers.ts";
import { type Exit, type ProcessSpec, supervise } from "./supervise.ts";
import type { Containment } from "./types.ts";

const MAX_OUTPUT = 2_000_000;

/** What a short call to a program gave. `error` says in words how it failed. */
export interface Answer {
  stdout: string;
  stderr: string;
  exit?: Exit;
  error?: string;
  timedOut?: boolean;
}

/** Puts a short question to a program. It is given up after `limitMs`, or on any of `signals`. */
export async function ask(
  containment: Containment,
  spec: Pick<ProcessSpec, "path" | "args" | "cwd" | "env">,
  limitMs: number,
  signals: (AbortSignal | undefined)[],
): Promise<Answer> {
  const answer: Answer = { stdout: "", stderr: "" };
  const collect = (name: "stdout" | "stderr") => (bytes: Uint8Array): void => {
    if (answer[name].length < MAX_OUTPUT) answer[name] += decode(bytes);
  };
  if (signals.some((signal) => signal?.aborted)) return { ...answer, error: "was cancelled" };
  using held = new DisposableStack();
  try {
    const sinks = { stdout: collect("stdout"), stderr: collect("stderr") };
    const child = supervise(containment, { ...spec, ...sinks, sparesStrays: true });
    const stop = (): void => {
      answer.timedOut = true;
      child.stop(0);
    };
    held.defer(after(limitMs, stop));
    for (const signal of signals) {
      signal?.addEventListener("abort", stop);
      held.defer(() => signal?.removeEventListener("abort", stop));
    }
    const exit = await child.ended;
    if (answer.timedOut) return { ...answer, error: `timed out after ${formatDuration(limitMs)}` };
    return { ...answer, exit, error: exit.code ? `failed with exit code ${exit.code}` : undefined };
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return { ...answer, error: `could not start (${messageOf(error)})` };
  }
}
