import { isUnderCodexSandboxHelper } from "../system/codex_sandbox.ts";
import { tempDir } from "../system/context.ts";
import { DelegateError } from "../system/errors.ts";
import { writePrivate } from "../system/files.ts";
import { join } from "../system/path.ts";
import { findProgram } from "../system/programs.ts";
import { encode } from "../system/text.ts";
import { owning, pathsOf, privateDir, shellArgv, variablesOf } from "./limits.ts";
import { proxyVariables, serveProxy } from "./proxy.ts";
import { socketFilter } from "./seccomp.ts";
import type { Limits, Sandbox } from "./types.ts";

/** In a network of its own any port is free. This one is below those that the kernel hands out. */
const PROXY_PORT = 31280;
/** A socket's whole path may have 107 bytes. */
const MAX_TEMP_BYTES = 67;
/** Carries the proxy's port to its socket file, and runs the rest of its arguments once that listens. */
const BRIDGE =
  `(cd "$1" && exec "$0" TCP4-LISTEN:${PROXY_PORT},bind=127.0.0.1,fork,backlog=128 UNIX-CONNECT:proxy) >/dev/null &
until grep -qi ':${PROXY_PORT.toString(16)} ' /proc/net/tcp; do kill -0 $! || exit; sleep 0.01; done
shift; "$@"; code=$?; kill $!; exit $code`;

function confinement(limits: Limits): string[] {
  const { open, closed } = pathsOf(limits);
  return [
    ...["--die-with-parent", "--new-session", "--unshare-pid", "--unshare-ipc", "--unshare-uts"],
    // Root would otherwise keep the right to mount everything writable again.
    ...["--unshare-user-try", "--cap-drop", "ALL"],
    ...["--ro-bind", "/", "/", "--dev", "/dev"],
    // Inside Codex's sandbox no new /proc can be mounted.
    ...isUnderCodexSandboxHelper() ? [] : ["--proc", "/proc"],
    ...open.flatMap((path) => ["--bind", path, path]),
    ...closed.flatMap((path) => ["--ro-bind", path, path]),
    ...["--chdir", limits.cwd],
  ];
}

/** Linux's sandbox, through the `bwrap` at that path. */
export function bubblewrap(bwrap: string): Sandbox {
  return {
    name: "bubblewrap",
    async wrap(command, limits, { env }) {
      await using held = new AsyncDisposableStack();
      const online = limits.allowNet.length > 0;
      const dir = privateDir(
        held,
        online && encode(tempDir(env)).length > MAX_TEMP_BYTES ? "/tmp" : tempDir(env),
      );
      const filter = join(dir, "filter");
      writePrivate(filter, socketFilter());
      const confined = [
        ...["/bin/sh", "-c", 'exec "$@" 9<"$0"', filter, bwrap, "--seccomp", "9", ...confinement(limits)],
        ...online ? [] : ["--unshare-net"],
        "--",
        ...shellArgv(command, { ...variablesOf(limits), ...online && proxyVariables(PROXY_PORT) }),
      ];
      if (!online) return { path: confined[0], args: confined.slice(1), ...owning(held) };

      const socat = findProgram("socat", env);
      if (!socat) {
        throw new DelegateError("--allow-net needs socat, which is not installed", "missing_program");
      }
      held.use(serveProxy(Deno.listen({ transport: "unix", path: join(dir, "proxy") }), limits.allowNet));
      // The bridge needs the socket that the command is denied, so it stands between two sandboxes.
      const network = ["--die-with-parent", "--unshare-net", "--dev-bind", "/", "/", "--"];
      const args = [...network, "/bin/sh", "-c", BRIDGE, socat, dir, ...confined];
      return { path: bwrap, args, ...owning(held) };
    },
  };
}
