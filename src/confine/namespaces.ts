// Linux's sandboxes need user namespaces, which containers and some distributions refuse.
import { isUnderCodexSandboxHelper } from "../system/codex_sandbox.ts";
import type { Env } from "../system/context.ts";
import { findProgram } from "../system/programs.ts";

/** What to do where they are refused. */
export const NAMESPACES_FIX = "allow unprivileged user namespaces, with an AppArmor profile for bwrap " +
  "on Ubuntu 24.04 and later, or with a container's seccomp and /proc limits relaxed";

/** An empty command in the namespaces that a CLI's sandbox makes. Undefined with no program to try it. */
export function namespaceTrial(env: Env): { path: string; args: string[] } | undefined {
  const [bwrap, nothing] = [findProgram("bwrap", env), ["/bin/sh", "-c", ":"]];
  const proc = isUnderCodexSandboxHelper() ? [] : ["--proc", "/proc"];
  const unshared = ["--unshare-user", "--unshare-pid", "--unshare-net"];
  if (bwrap) return { path: bwrap, args: ["--ro-bind", "/", "/", ...unshared, ...proc, ...nothing] };
  const unshare = findProgram("unshare", env);
  return unshare ? { path: unshare, args: ["-Urn", ...nothing] } : undefined;
}
