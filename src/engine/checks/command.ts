import { type Failure, failure } from "../../agents/failures.ts";
import type { Access } from "../../agents/types.ts";
import type { Limits, Sandbox } from "../../confine/sandbox.ts";
import type { Check } from "../../store/record.ts";
import { formatDuration } from "../../system/duration.ts";
import { remove } from "../../system/files.ts";
import { isWindows } from "../../system/path.ts";
import { after, every } from "../../system/timers.ts";
import { environmentFor } from "../worker/environment.ts";
import { type Run, timeLeft } from "../open_run.ts";
import { supervise } from "../../process/supervise.ts";
import { cancellation } from "../worker/session.ts";

const TAIL_CHARS = 4000;
const GRACE_MS = 1000;
const REAP_MS = 1000;

/** A program and its arguments, with any variables that it needs besides the worker's. */
interface Argv {
  path: string;
  args: string[];
  env?: Record<string, string>;
}

/** How the system's shell runs a command line. */
function throughShell(command: string): Argv {
  return isWindows
    ? { path: "powershell.exe", args: ["-NoProfile", "-Command", command] }
    : { path: "/bin/sh", args: ["-c", command] };
}

/** How a command ended, and why we stopped it if we did. */
export interface CommandEnd {
  check: Check;
  stopped?: Failure;
}

function limitsOf({ task, repo }: Run, access: Access, tempDir: string): Limits {
  const { cwd, allowNet = [], allowWrite = [] } = task;
  const writable = access === "read" ? [] : [repo?.root ?? cwd, ...allowWrite];
  const readOnly = repo ? [repo.gitDir, repo.commonDir, repo.hooksDir] : [];
  return { cwd, writable, readOnly, allowNet, tempDir };
}

async function runArgv(run: Run, command: string, argv: Argv): Promise<CommandEnd> {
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

/** Runs one of the caller's commands in the worker's directory, within the run's timeout and with no process left. */
export async function runCommand(
  run: Run,
  command: string,
  sandbox: Sandbox | undefined,
  access: Access = run.task.access,
): Promise<CommandEnd> {
  if (!sandbox) return await runArgv(run, command, throughShell(command));
  const tempDir = Deno.makeTempDirSync({ prefix: "delegate-check-" });
  try {
    await using wrapped = await sandbox.wrap(command, limitsOf(run, access, tempDir));
    return await runArgv(run, command, wrapped);
  } finally {
    remove(tempDir);
  }
}
