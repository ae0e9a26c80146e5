import { type Failure, failure } from "../agents/failures.ts";
import type { Check } from "../store/record.ts";
import { formatDuration } from "../system/duration.ts";
import { isWindows } from "../system/path.ts";
import { after, every } from "../system/timers.ts";
import { environmentFor } from "./environment.ts";
import { type Run, timeLeft } from "./open_run.ts";
import { supervise } from "./process/supervise.ts";
import { cancellation } from "./worker.ts";

const TAIL_CHARS = 4000;
const GRACE_MS = 1000;
const REAP_MS = 1000;

/** A program and its arguments, with any variables that it needs besides the worker's. */
export interface Argv {
  path: string;
  args: string[];
  env?: Record<string, string>;
}

/** How the system's shell runs a command line. */
export function throughShell(command: string): Argv {
  return isWindows
    ? { path: "powershell.exe", args: ["-NoProfile", "-Command", command] }
    : { path: "/bin/sh", args: ["-c", command] };
}

/** Runs one of the caller's commands in the worker's directory, within the run's timeout and with no process left. */
export async function runCommand(
  run: Run,
  command: string,
  argv: Argv,
): Promise<{ check: Check; stopped?: Failure }> {
  const { task, containment, hooks: { signal, onCommand } } = run;
  let output = "";
  const keep = (decoder: TextDecoder) => (bytes: Uint8Array): void => {
    output = (output + decoder.decode(bytes.subarray(-4 * TAIL_CHARS), { stream: true })).slice(-TAIL_CHARS);
  };
  onCommand?.(command);
  const sinks = { stdout: keep(new TextDecoder()), stderr: keep(new TextDecoder()) };
  const child = supervise(containment, {
    ...argv,
    cwd: task.cwd,
    env: environmentFor(run, { env: argv.env }),
    ...sinks,
  });
  let stopped: Failure | undefined;
  const stop = (reason: Failure): void => {
    stopped ??= reason;
    child.stop(GRACE_MS);
  };
  const cancel = (): void => stop(cancellation(signal!));
  const timeOut = (): void =>
    stop(failure("timeout", `the timeout of ${formatDuration(task.timeoutMs!)} passed during: ${command}`));
  using timers = new DisposableStack();
  timers.defer(every(REAP_MS, containment.reap));
  if (task.timeoutMs) timers.defer(after(timeLeft(run)!, timeOut));
  if (signal?.aborted) cancel();
  signal?.addEventListener("abort", cancel);
  timers.defer(() => signal?.removeEventListener("abort", cancel));
  const { code } = await child.ended;
  return { check: { command, exitCode: code, output: output.toWellFormed().trimEnd() }, stopped };
}
