// Linux's sandboxes need user namespaces, which containers and some distributions refuse. Seatbelt does not nest.
import { callerSandbox } from "../system/caller_sandbox.ts";
import { isUnderCodexSandboxHelper } from "../system/codex_sandbox.ts";
import type { Env } from "../system/context.ts";
import { findProgram } from "../system/programs.ts";

/** What to do where they are refused. */
export const NAMESPACES_FIX = "allow unprivileged user namespaces, with an AppArmor profile for bwrap " +
  "on Ubuntu 24.04 and later, or with a container's seccomp and /proc limits relaxed";

/** The trial that shows whether a CLI's sandbox can start on a system, and the fix if it cannot. */
export function sandboxTrial(
  env: Env,
  os: string = Deno.build.os,
): { path: string; args: string[]; fix: string } | undefined {
  if (os === "darwin") {
    const fix = callerSandbox(env)?.fix ?? "run this outside the sandbox that it is in";
    return {
      path: "/usr/bin/sandbox-exec",
      args: ["-p", "(version 1)(allow default)(deny lsopen)", "/usr/bin/true"],
      fix,
    };
  }
  const trial = os === "linux" && namespaceTrial(env);
  return trial
    ? { ...trial, fix: !isUnderCodexSandboxHelper() && callerSandbox(env)?.fix || NAMESPACES_FIX }
    : undefined;
}

/** An empty command in the namespaces that a CLI's sandbox makes. Undefined with no program to try it. */
export function namespaceTrial(env: Env): { path: string; args: string[] } | undefined {
  const [bwrap, nothing] = [findProgram("bwrap", env), ["/bin/sh", "-c", ":"]];
  const proc = isUnderCodexSandboxHelper() ? [] : ["--proc", "/proc"];
  const unshared = ["--unshare-user", "--unshare-pid", "--unshare-net"];
  if (bwrap) return { path: bwrap, args: ["--ro-bind", "/", "/", ...unshared, ...proc, ...nothing] };
  const unshare = findProgram("unshare", env);
  return unshare ? { path: unshare, args: ["-Urn", ...nothing] } : undefined;
}
