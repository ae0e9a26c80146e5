import { type Failure, failure } from "../../agents/failures.ts";
import type { Sandbox } from "../../confine/types.ts";
import { stopper } from "../../process/stop.ts";
import { supervise } from "../../process/supervise.ts";
import { nextLogFile } from "../../store/files.ts";
import type { Check } from "../../store/record.ts";
import { updateRecord } from "../../store/write.ts";
import { tempDir } from "../../system/context.ts";
import { formatDuration } from "../../system/duration.ts";
import { bestEffort } from "../../system/errors.ts";
import { makeScratchDir } from "../../system/files.ts";
import { isWindows } from "../../system/path.ts";
import { oneLine } from "../../system/text.ts";
import { awakeMs, every } from "../../system/timers.ts";
import { onCancel, onTimeout } from "../limits.ts";
import type { Run } from "../run.ts";
import { environmentFor } from "../worker/environment.ts";
import { CommandOutput } from "./output.ts";

const GRACE_MS = 1000;
const REAP_MS = 1000;
const WATCH_MS = 500;

/** A program and its arguments, with any variables that it needs besides the worker's. */
interface Argv {
  path: string;
  args: string[];
  env?: Record<string, string>;
  isUnquoted?: boolean;
}

/** How the system's shell runs a command line. Windows PowerShell would ban `npm.ps1`, and has no `&&`. */
function throughShell(command: string): Argv {
  return isWindows
    ? { path: "cmd.exe", args: ["/d", "/s", "/c", `"${command}"`], isUnquoted: true }
    : { path: "/bin/sh", args: ["-c", command] };
}

/** How a command ended, and why we stopped it if we did. */
export interface CommandEnd {
  check: Check;
  stopped?: Failure;
}

/** Stops a check that has fallen silent, as one in watch mode does, and tells `status` what it is doing. */
function watch(
  run: Run,
  command: string,
  output: CommandOutput,
  stop: (reason: Failure) => void,
): () => void {
  const { job: { stallMs }, outcome: { record, dir } } = run;
  let heard = { bytes: 0, at: awakeMs() };
  const stopWatching = every(WATCH_MS, () => {
    if (output.bytes !== heard.bytes) heard = { bytes: output.bytes, at: awakeMs() };
    const waitingFor = oneLine(`$ ${command}${output.bytes ? `: ${output.lastLine}` : ""}`, 200);
    if (waitingFor !== record.waitingFor) {
      bestEffort(() => updateRecord(dir, record, { waitingFor }));
    }
    if (!stallMs || awakeMs() - heard.at < stallMs) return;
    stop(
      failure(
        "stalled",
        `it printed nothing for ${formatDuration(stallMs)}, and may be in watch mode: ${command}`,
      ),
    );
  });
  return () => (stopWatching(), record.waitingFor = undefined);
}

async function runArgv(run: Run, given: string, argv: Argv): Promise<CommandEnd> {
  const { job, containment, hooks: { onCommand }, secrets: { masker }, outcome } = run;
  const command = masker.mask(given);
  using output = new CommandOutput(nextLogFile(outcome.dir));
  onCommand?.(command);
  const streams = [output.sink(), output.sink()].map((sink) => masker.stream(sink));
  const child = supervise(containment, {
    ...argv,
    cwd: job.cwd,
    // Runners take it to mean: once, with no watch mode and no questions.
    env: { CI: "1", ...environmentFor(run, argv.env) },
    stdout: streams[0].write,
    stderr: streams[1].write,
  });
  const stopping = stopper<Failure>(child);
  const stop = (reason: Failure): void => stopping.stop(reason, GRACE_MS);
  using timers = new DisposableStack();
  timers.defer(every(REAP_MS, containment.reap));
  timers.defer(
    onTimeout(run, (limit) => stop(failure("timeout", `the timeout of ${limit} passed during: ${command}`))),
  );
  timers.defer(onCancel(run, stop));
  timers.defer(watch(run, command, output, stop));
  const { code } = await child.ended;
  for (const stream of streams) stream.end();
  return {
    check: { command, exitCode: code, output: output.text(code !== 0), log: output.path },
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
  using ownTemp = makeScratchDir(tempDir({ ...context.env, ...policy.env }), "delegate-check-");
  const own = { ...policy, env: { ...policy.env, TMPDIR: ownTemp.path } };
  await using wrapped = await sandbox.wrap(command, { cwd, policy: own, namespace }, context);
  return await runArgv(run, command, wrapped);
}
