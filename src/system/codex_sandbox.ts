import type { Env } from "./context.ts";
import { bestEffort } from "./errors.ts";
import { readText } from "./files.ts";

/** Whether the caller's Codex sandbox has cut us off from the network, loopback included. */
export function isNetworkDisabled(env: Env): boolean {
  return env.CODEX_SANDBOX_NETWORK_DISABLED === "1";
}

let underHelper: boolean | undefined;

/** Whether Codex's Linux sandbox is our process 1. Unlike a variable, which may be stale, this is proof. */
export function isUnderCodexSandboxHelper(): boolean {
  // Where /proc hides other users' processes, process 1 is not Codex's, which would be our own.
  return underHelper ??= /^([^\0]*\/)?codex-linux-sandbox\0/.test(
    bestEffort(() => readText("/proc/1/cmdline")) ?? "",
  );
}

/** Whether we seem to run inside Codex's sandbox, on any system. */
export function isInCodexSandbox(env: Env): boolean {
  return isNetworkDisabled(env) || env.CODEX_SANDBOX !== undefined || isUnderCodexSandboxHelper();
}
