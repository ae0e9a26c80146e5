import type { Exit } from "../store/record.ts";
import { formatDuration } from "../system/duration.ts";
import { messageOf } from "../system/errors.ts";
import { decode } from "../system/text.ts";
import { after } from "../system/timers.ts";
import type { Containment } from "./platform.ts";
import { type ProcessSpec, supervise } from "./supervise.ts";

const MAX_OUTPUT = 2_000_000;

/** What a short call to a program gave. `trouble` says in words how it failed. */
export interface Answer {
  stdout: string;
  stderr: string;
  exit?: Exit;
  trouble?: string;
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
  if (signals.some((signal) => signal?.aborted)) return { ...answer, trouble: "was cancelled" };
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
    if (answer.timedOut) return { ...answer, trouble: `timed out after ${formatDuration(limitMs)}` };
    return { ...answer, exit, trouble: exit.code ? `failed with exit code ${exit.code}` : undefined };
  } catch (error) {
    return { ...answer, trouble: `could not start (${messageOf(error)})` };
  }
}
