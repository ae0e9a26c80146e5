import { readText } from "./files.ts";

/** Whether the caller's Codex sandbox has cut us off from the network, loopback included. */
export function isNetworkDisabled(): boolean {
  return Deno.env.get("CODEX_SANDBOX_NETWORK_DISABLED") === "1";
}

let underHelper: boolean | undefined;

/** Whether Codex's Linux sandbox is our process 1. Unlike a variable, which may be stale, this is proof. */
export function isUnderCodexSandboxHelper(): boolean {
  return underHelper ??= /^([^\0]*\/)?codex-linux-sandbox\0/.test(readText("/proc/1/cmdline") ?? "");
}

/** Whether we seem to run inside Codex's sandbox, on any system. */
export function isInCodexSandbox(): boolean {
  return isNetworkDisabled() || Deno.env.has("CODEX_SANDBOX") || isUnderCodexSandboxHelper();
}
