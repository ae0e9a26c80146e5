import { type Failure, failure } from "../../agents/failures.ts";
import type { Sandbox } from "../../confine/types.ts";
import { stopper } from "../../process/stop.ts";
import { supervise } from "../../process/supervise.ts";
import type { Check } from "../../store/record.ts";
import { tempDir } from "../../system/context.ts";
import { remove } from "../../system/files.ts";
import { isWindows } from "../../system/path.ts";
import { every } from "../../system/timers.ts";
import { onCancel, onTimeout } from "../limits.ts";
import type { Run } from "../run.ts";
import { environmentFor } from "../worker/environment.ts";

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

async function runArgv(run: Run, command: string, argv: Argv): Promise<CommandEnd> {
  const { job, containment, hooks: { onCommand } } = run;
  let output = "";
  const keep = (decoder: TextDecoder) => (bytes: Uint8Array): void => {
    output = (output + decoder.decode(bytes.subarray(-4 * TAIL_CHARS), { stream: true })).slice(-TAIL_CHARS);
  };
  onCommand?.(command);
  const { masker } = run.secrets;
  const streams = [new TextDecoder(), new TextDecoder()].map((decoder) => masker.stream(keep(decoder)));
  const sinks = { stdout: streams[0].write, stderr: streams[1].write };
  const child = supervise(containment, {
    ...argv,
    cwd: job.cwd,
    env: environmentFor(run, argv.env),
    ...sinks,
  });
  const stopping = stopper<Failure>(child);
  const stop = (reason: Failure): void => stopping.stop(reason, GRACE_MS);
  using timers = new DisposableStack();
  timers.defer(every(REAP_MS, containment.reap));
  timers.defer(
    onTimeout(run, (limit) => stop(failure("timeout", `the timeout of ${limit} passed during: ${command}`))),
  );
  timers.defer(onCancel(run, stop));
  const { code } = await child.ended;
  for (const stream of streams) stream.end();
  return {
    check: { command: masker.mask(command), exitCode: code, output: output.toWellFormed().trimEnd() },
    stopped: stopping.reason,
  };
}

/** Runs one of the caller's commands in the worker's directory, within the run's timeout and with no process left. */
export async function runCommand(
  run: Run,
  command: string,
  sandbox: Sandbox | undefined,
): Promise<CommandEnd> {
  const { job: { context, cwd } } = run;
  const { policy, namespace } = run.stage!;
  if (!sandbox || !policy) {
    const argv = throughShell(command);
    return await runArgv(run, command, namespace?.enter(argv, cwd) ?? argv);
  }
  // What a check leaves in a TMPDIR of its own goes with it.
  const ownTemp = Deno.makeTempDirSync({
    dir: tempDir({ ...context.env, ...policy.env }),
    prefix: "delegate-check-",
  });
  try {
    const own = { ...policy, env: { ...policy.env, TMPDIR: ownTemp } };
    await using wrapped = await sandbox.wrap(command, { cwd, policy: own, namespace }, context);
    return await runArgv(run, command, wrapped);
  } finally {
    remove(ownTemp);
  }
}
