import { isUnderCodexSandboxHelper } from "../system/codex_sandbox.ts";
import { tempDir } from "../system/context.ts";
import { DelegateError } from "../system/errors.ts";
import { stat, writePrivate } from "../system/files.ts";
import { join } from "../system/path.ts";
import { findProgram } from "../system/programs.ts";
import { encode } from "../system/text.ts";
import { owning, privateDir, shellArgv, variablesOf } from "./limits.ts";
import type { Argv } from "./namespace.ts";
import { pathRules, type Policy } from "./policy.ts";
import { proxyVariables, serveProxy } from "./proxy.ts";
import { socketFilter } from "./seccomp.ts";
import type { Confinement, Sandbox } from "./types.ts";

/** In a network of its own any port is free. This one is below those that the kernel hands out. */
const PROXY_PORT = 31280;
/** A socket's whole path may have 107 bytes. */
const MAX_TEMP_BYTES = 67;
/** Carries the proxy's port to its socket file, and runs the rest of its arguments once that listens. */
const BRIDGE =
  `(cd "$1" && exec "$0" TCP4-LISTEN:${PROXY_PORT},bind=127.0.0.1,fork,backlog=128 UNIX-CONNECT:proxy) >/dev/null &
until grep -qi ':${PROXY_PORT.toString(16)} ' /proc/net/tcp; do kill -0 $! || exit; sleep 0.01; done
shift; "$@"; code=$?; kill $!; exit $code`;

/** Bubblewrap's arguments for a policy's paths, to follow `--ro-bind / /`. A hidden file cannot be opened, and a hidden directory is empty. */
export function fileSystemArgs(policy: Policy): string[] {
  const rules = pathRules(policy);
  const emptied = policy.hidden.filter((path) => stat(path)?.isDirectory);
  return [
    ...rules.flatMap(({ path, access }) => {
      // A view may lack what the checkout has.
      if (access !== "none") return [access === "write" ? "--bind-try" : "--ro-bind-try", path, path];
      return emptied.includes(path) ? ["--tmpfs", path] : ["--ro-bind", "/dev/null", path];
    }),
    // Last, since the exceptions below them need places to be mounted on.
    ...emptied.flatMap((path) => ["--remount-ro", path]),
  ];
}

function sandboxArgs({ cwd, policy }: Confinement): string[] {
  return [
    ...["--die-with-parent", "--new-session", "--unshare-pid", "--unshare-ipc", "--unshare-uts"],
    // Root would otherwise keep the right to mount everything writable again.
    ...["--unshare-user-try", "--cap-drop", "ALL"],
    ...["--ro-bind", "/", "/", "--dev", "/dev"],
    // Inside Codex's sandbox no new /proc can be mounted.
    ...isUnderCodexSandboxHelper() ? [] : ["--proc", "/proc"],
    ...fileSystemArgs(policy),
    ...["--chdir", cwd],
  ];
}

/** Linux's sandbox, through the `bwrap` at that path. */
export function bubblewrap(bwrap: string): Sandbox {
  return {
    name: "bubblewrap",
    async wrap(command, confinement, { env }) {
      const { cwd, policy, namespace } = confinement;
      const started = ([path, ...args]: string[]): Argv =>
        namespace?.enter({ path, args }, cwd) ?? { path, args };
      await using held = new AsyncDisposableStack();
      const online = policy.allowNet.length > 0;
      const dir = privateDir(
        held,
        online && encode(tempDir(env)).length > MAX_TEMP_BYTES ? "/tmp" : tempDir(env),
      );
      const filter = join(dir, "filter");
      writePrivate(filter, socketFilter());
      const confined = [
        ...[
          "/bin/sh",
          "-c",
          'exec "$@" 9<"$0"',
          filter,
          bwrap,
          "--seccomp",
          "9",
          ...sandboxArgs(confinement),
        ],
        ...online ? [] : ["--unshare-net"],
        "--",
        ...shellArgv(command, { ...variablesOf(policy), ...online && proxyVariables(PROXY_PORT) }),
      ];
      if (!online) return { ...started(confined), ...owning(held) };

      const socat = findProgram("socat", env);
      if (!socat) {
        throw new DelegateError("--allow-net needs socat, which is not installed", "missing_program");
      }
      held.use(
        serveProxy(Deno.listen({ transport: "unix", path: join(dir, "proxy") }), policy.allowNet, { env }),
      );
      // The bridge needs the socket that the command is denied, so it stands between two sandboxes.
      const network = ["--die-with-parent", "--unshare-net", "--dev-bind", "/", "/", "--"];
      const args = [...network, "/bin/sh", "-c", BRIDGE, socat, dir, ...confined];
      return { ...started([bwrap, ...args]), ...owning(held) };
    },
  };
}
