import { isInCodexSandbox } from "../system/codex_sandbox.ts";
import { messageOf, UserError } from "../system/errors.ts";
import { findProgram } from "../system/files.ts";
import { isWindows } from "../system/path.ts";
import { decode, oneLine } from "../system/text.ts";
import { bubblewrap } from "./bubblewrap.ts";
import { codexSandbox } from "./codex.ts";
import { privateDir } from "./limits.ts";
import { seatbelt } from "./seatbelt.ts";
import type { Limits, Sandbox } from "./types.ts";

export type { Limits, Sandbox, Wrapped } from "./types.ts";

const TRIAL_MS = 10_000;

/** The sandboxes that are installed, best first. Only a trial shows whether one can start. */
function findSandboxes(): Sandbox[] {
  const kinds: Record<string, [program: string, make: (path: string) => Sandbox][]> = {
    linux: [["bwrap", bubblewrap], ["codex", codexSandbox]],
    darwin: [["codex", codexSandbox], ["sandbox-exec", seatbelt]],
  };
  return (kinds[Deno.build.os] ?? []).flatMap(([program, make]) => {
    const path = findProgram(program);
    return path ? [make(path)] : [];
  });
}

/** Why a sandbox cannot run a command within these limits; undefined if it can. */
async function troubleWith(sandbox: Sandbox, limits: Omit<Limits, "tempDir">): Promise<string | undefined> {
  try {
    await using held = new AsyncDisposableStack();
    const { path, args, env } = held.use(
      await sandbox.wrap("echo ready", { ...limits, tempDir: privateDir(held) }),
    );
    const signal = AbortSignal.timeout(TRIAL_MS);
    const { stdout, stderr } = await new Deno.Command(path, { args, env, cwd: limits.cwd, signal }).output();
    if (decode(stdout) === "ready\n") return undefined;
    return signal.aborted ? "timed out" : decode(stderr).trim().split("\n").pop() || "it ran nothing";
  } catch (error) {
    return messageOf(error);
  }
}

/**
 * The best sandbox that starts with these limits. Throws a `UserError` if none does, so that no worker is paid
 * for, and no check is blamed.
 */
export async function usableSandbox(limits: Omit<Limits, "tempDir">): Promise<Sandbox> {
  const troubles = [];
  for (const sandbox of findSandboxes()) {
    const trouble = await troubleWith(sandbox, limits);
    if (!trouble) return sandbox;
    troubles.push(`${sandbox.name} cannot start (${oneLine(trouble)})`);
  }
  const cause = troubles.join(", and ") || "none is installed";
  const fix = isInCodexSandbox()
    ? "run this with escalated permissions"
    : troubles.length
    ? "mend that"
    : isWindows
    ? "run this under WSL"
    : "install bubblewrap";
  throw new UserError(
    `--verify needs a sandbox, but ${cause}: ${fix}, or pass --verify-unsandboxed to run the worker's code with your own rights`,
  );
}
