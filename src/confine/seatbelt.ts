import { owning, shellArgv, variablesOf } from "./command.ts";
import { type PathRule, pathRules, type Policy } from "./policy.ts";
import { proxyVariables, serveProxy } from "./proxy.ts";
import type { Sandbox } from "./types.ts";

/**
 * What any program needs. Other services stay closed, since some would start a program outside the sandbox.
 * A dual-stack listener matches no `localhost` filter, and only the outbound rule keeps a command off the network.
 */
const BASE = `(version 1)
(deny default)
(allow file-read* process-exec process-fork sysctl-read user-preference-read pseudo-tty)
(allow ipc-posix-sem ipc-posix-shm)
(allow signal process-info* (target same-sandbox))
(allow iokit-open (iokit-registry-entry-class "RootDomainUserClient"))
(allow mach-lookup
  (global-name "com.apple.system.opendirectoryd.libinfo") (global-name "com.apple.system.opendirectoryd.membership")
  (global-name "com.apple.bsd.dirhelper") (global-name "com.apple.logd") (global-name "com.apple.system.notification_center"))
(allow file-write-data file-ioctl
  (literal "/dev/null") (literal "/dev/zero") (literal "/dev/ptmx") (literal "/dev/dtracehelper") (subpath "/dev/fd"))
(allow network-bind network-inbound (local ip "*:*"))
(allow network-outbound (remote ip "localhost:*"))`;

/** A hidden path can still be examined, since the way to an exception below it leads through it. */
const OPERATIONS: Record<PathRule["access"], string[]> = {
  write: ["allow file-read-data file-write*"],
  read: ["allow file-read-data", "deny file-write*"],
  none: ["deny file-read-data file-write*"],
};

/** Seatbelt's rules for a policy's paths, of which the last that matches wins. Paths go in as parameters, so that none is read as a rule. */
export function fileRules(policy: Policy): { rules: string[]; parameters: string[] } {
  const paths = pathRules(policy);
  return {
    rules: paths.flatMap(({ access }, at) =>
      OPERATIONS[access].map((rule) => `(${rule} (subpath (param "P${at}")))`)
    ),
    parameters: paths.map(({ path }, at) => `-DP${at}=${path}`),
  };
}

/** The sandbox of macOS, through the `sandbox-exec` at that path. */
export function seatbelt(sandboxExec: string): Sandbox {
  return {
    name: "Seatbelt",
    async wrap(command, { policy }, { env }) {
      await using held = new AsyncDisposableStack();
      const { rules, parameters } = fileRules(policy);
      const variables = variablesOf(policy);
      if (policy.allowNet.length) {
        const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
        held.use(serveProxy(listener, policy.allowNet, { env }));
        Object.assign(variables, proxyVariables(listener.addr.port));
      }
      const args = ["-p", [BASE, ...rules].join("\n"), ...parameters, "--", ...shellArgv(command, variables)];
      return { path: sandboxExec, args, ...owning(held) };
    },
  };
}
