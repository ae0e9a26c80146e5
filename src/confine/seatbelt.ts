import { owning, pathsOf, shellArgv, variablesOf } from "./limits.ts";
import { proxyVariables, serveProxy } from "./proxy.ts";
import type { Sandbox } from "./types.ts";

/** What any program needs. Services stay closed, since some would start a program outside the sandbox. */
const BASE = `(version 1)
(deny default)
(allow file-read* process-exec process-fork sysctl-read user-preference-read pseudo-tty)
(allow ipc-posix-sem ipc-posix-shm)
(allow signal process-info* (target same-sandbox))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo" "com.apple.bsd.dirhelper"))
(allow file-write-data file-ioctl (literal "/dev/null" "/dev/zero" "/dev/ptmx") (subpath "/dev/fd"))`;

/** The sandbox of macOS, through the `sandbox-exec` at that path. */
export function seatbelt(sandboxExec: string): Sandbox {
  return {
    name: "Seatbelt",
    async wrap(command, limits) {
      await using held = new AsyncDisposableStack();
      const { open, closed } = pathsOf(limits);
      // Paths go in as parameters, so that none is read as a rule. The last rule that matches wins.
      const paths = [...open, ...closed];
      const rules = paths.map((_, at) =>
        `(${at < open.length ? "allow" : "deny"} file-write* (subpath (param "P${at}")))`
      );
      const variables = variablesOf(limits);
      if (limits.allowNet.length) {
        const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
        held.use(serveProxy(listener, limits.allowNet));
        rules.push(`(allow network-outbound (remote ip "localhost:${listener.addr.port}"))`);
        Object.assign(variables, proxyVariables(listener.addr.port));
      }
      const parameters = paths.map((path, at) => `-DP${at}=${path}`);
      const args = ["-p", [BASE, ...rules].join("\n"), ...parameters, "--", ...shellArgv(command, variables)];
      return { path: sandboxExec, args, ...owning(held) };
    },
  };
}
