import { callerSandbox } from "../system/caller_sandbox.ts";
import { type Context, definedIn, type Env, tempDir } from "../system/context.ts";
import { DelegateError, isRefusal, messageOf } from "../system/errors.ts";
import { writePrivate } from "../system/files.ts";
import { isWindows, join } from "../system/path.ts";
import { findProgram } from "../system/programs.ts";
import { decode, oneLine } from "../system/text.ts";
import { endsWithin } from "../system/timers.ts";
import { bubblewrap } from "./bubblewrap.ts";
import { codexSandbox } from "./codex.ts";
import { privateDir } from "./command.ts";
import { systemTempDirs } from "./places.ts";
import { BARE_POLICY } from "./policy.ts";
import { seatbelt } from "./seatbelt.ts";
import type { Sandbox } from "./types.ts";

/** Where a sandbox is tried, and with which hosts. */
interface Trial {
  cwd: string;
  allowNet: string[];
}

/** Seatbelt denies by default, so there a trial does what real commands do. */
const TRIAL = `${
  Deno.build.os === "darwin" ? '/bin/rmdir "$(/usr/bin/mktemp -d)" && /usr/bin/id -un > /dev/null && ' : ""
}echo ready`;
const TRIAL_MS = 10_000;

/** The sandboxes that are installed, best first. Only a trial shows whether one can start. */
function findSandboxes(env: Env): Sandbox[] {
  const kinds: Record<string, [program: string, make: (path: string) => Sandbox][]> = {
    linux: [["bwrap", bubblewrap], ["codex", codexSandbox]],
    darwin: [["codex", codexSandbox], ["sandbox-exec", seatbelt]],
  };
  return (kinds[Deno.build.os] ?? []).flatMap(([program, make]) => {
    const path = findProgram(program, env);
    return path ? [make(path)] : [];
  });
}

/** Why a sandbox cannot run a command there; undefined if it can. */
async function whyUnusable(
  sandbox: Sandbox,
  { cwd, allowNet }: Trial,
  context: Context,
): Promise<string | undefined> {
  try {
    await using held = new AsyncDisposableStack();
    const TMPDIR = Deno.realPathSync(privateDir(held, tempDir(context.env)));
    // Some releases of Codex can hide one file, but not two.
    const hidden = ["a", "b"].map((name) => join(TMPDIR, name));
    for (const path of hidden) writePrivate(path, "");
    const policy = {
      ...BARE_POLICY,
      writable: [TMPDIR, ...systemTempDirs()],
      hidden,
      env: { TMPDIR },
      allowNet,
    };
    const wrapped = held.use(await sandbox.wrap(TRIAL, { cwd, policy }, context));
    const stop = new AbortController();
    const answer = new Deno.Command(wrapped.path, {
      args: wrapped.args,
      cwd,
      env: { ...definedIn(context.env), ...wrapped.env },
      clearEnv: true,
      signal: stop.signal,
    }).output();
    if (!await endsWithin(answer, TRIAL_MS)) {
      // Its end is not awaited, as a child of it may keep the pipes open.
      stop.abort();
      return "timed out";
    }
    const { stdout, stderr } = await answer;
    if (decode(stdout) === "ready\n") return undefined;
    return decode(stderr).trim().split("\n").pop() || "it ran nothing";
  } catch (error) {
    if (isRefusal(error)) return messageOf(error);
    throw error;
  }
}

/**
 * The best sandbox that starts. Throws a `DelegateError` if none does, so that no worker is paid
 * for, and no check is blamed.
 */
export async function usableSandbox(trial: Trial, context: Context): Promise<Sandbox> {
  const reasons = [];
  for (const sandbox of findSandboxes(context.env)) {
    const reason = await whyUnusable(sandbox, trial, context);
    if (!reason) return sandbox;
    reasons.push(`${sandbox.name} cannot start (${oneLine(reason)})`);
  }
  const cause = reasons.join(", and ") || "none is installed";
  const outer = callerSandbox(context.env);
  const fix = outer
    ? `this is ${outer.name}, so ${outer.fix}`
    : reasons.length
    ? "mend that"
    : isWindows
    ? "run this under WSL"
    : "install bubblewrap";
  throw new DelegateError(
    `--verify needs a sandbox, but ${cause}: ${fix}, or pass --verify-unsandboxed to run the worker's code with your own rights`,
  );
}
