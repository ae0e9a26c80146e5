import { isUnderCodexSandboxHelper } from "../system/codex_sandbox.ts";
import { type Env, tempDir } from "../system/context.ts";
import { DelegateError } from "../system/errors.ts";
import { stat, writePrivate } from "../system/files.ts";
import { join } from "../system/path.ts";
import { findProgram } from "../system/programs.ts";
import { encode } from "../system/text.ts";
import { owning, privateDir, shellArgv, variablesOf } from "./command.ts";
import { pathRules, type Policy } from "./policy.ts";
import { proxyVariables, serveNetwork } from "./proxy.ts";
import { socketFilter } from "./seccomp.ts";
import type { Confinement, Network, Sandbox, Wrapped } from "./types.ts";

/** In a network of its own any port is free. This one is below those that the kernel hands out. */
const PROXY_PORT = 31280;
/** A socket's whole path may have 107 bytes. */
const MAX_TEMP_BYTES = 67;

/** Shell code that carries the network's ports to the proxy's socket file, and runs the rest of its arguments once they listen. */
function bridge({ loopback }: Network): string {
  const carry = (
    port: number,
    to: string,
  ): string => `(cd "$1" && exec "$0" TCP4-LISTEN:${port},bind=127.0.0.1,fork,backlog=128 ${to}) >/dev/null 2>&1 & pids="$pids $!"
until grep -qi ':${
  port.toString(16).padStart(4, "0")
} ' /proc/net/tcp; do kill -0 $! || exit; sleep 0.01; done`;
  return [
    carry(PROXY_PORT, "UNIX-CONNECT:proxy"),
    ...loopback.map(({ host, port }) =>
      carry(port, `PROXY:127.0.0.1:${host}:${port},proxyport=${PROXY_PORT}`)
    ),
    // It must outlast a SIGTERM, for the program to have its time to stop.
    'trap : TERM; shift; "$@"; code=$?; kill $pids 2>/dev/null; exit $code',
  ].join("\n");
}

/** Bubblewrap's arguments for a policy's paths, to follow `--ro-bind / /`. A hidden file cannot be opened, and a hidden directory is empty. */
function fileSystemArgs(policy: Policy): string[] {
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

/** Wraps a program's argv. With no `network` it keeps the machine's. */
export async function inBubblewrap(
  bwrap: string,
  argv: string[],
  confinement: Confinement,
  network: Network | undefined,
  env: Env,
): Promise<Wrapped> {
  const { cwd, policy, namespace } = confinement;
  await using held = new AsyncDisposableStack();
  const online = network && network.hosts.length + network.loopback.length > 0;
  const dir = privateDir(
    held,
    online && encode(tempDir(env)).length > MAX_TEMP_BYTES ? "/tmp" : tempDir(env),
  );
  const [filter, socket] = [join(dir, "filter"), join(dir, "proxy")];
  writePrivate(filter, socketFilter());
  const confined = [
    ...["/bin/sh", "-c", 'exec "$@" 9<"$0"', filter, bwrap, "--seccomp", "9", ...sandboxArgs(confinement)],
    ...network && !online ? ["--unshare-net"] : [],
    ...["--", ...argv],
  ];
  if (!online) {
    const alone = { path: confined[0], args: confined.slice(1) };
    return { ...namespace?.enter(alone, cwd) ?? alone, ...owning(held) };
  }

  const socat = findProgram("socat", env);
  if (!socat) throw new DelegateError("--allow-net needs socat, which is not installed", "missing_program");
  held.use(serveNetwork(Deno.listen({ transport: "unix", path: socket }), network, env));
  // The bridge needs the socket that the program is denied, so it stands between two sandboxes.
  const outer = [
    ...["--die-with-parent", "--unshare-net", "--dev-bind", "/", "/"],
    // A program that can write the temporary directory must not lead the bridge to another socket.
    ...["--tmpfs", dir, "--ro-bind", filter, filter, "--ro-bind", socket, socket, "--remount-ro", dir],
    ...["--chdir", cwd, "--", "/bin/sh", "-c", bridge(network), socat, dir, ...confined],
  ];
  return {
    ...namespace?.bubblewrap(outer) ?? { path: bwrap, args: outer },
    env: { ...variablesOf(policy), ...proxyVariables(PROXY_PORT) },
    ...owning(held),
  };
}

/** Linux's sandbox, through the `bwrap` at that path. */
export function bubblewrap(bwrap: string): Sandbox {
  return {
    name: "bubblewrap",
    wrap(command, confinement, { env }) {
      const { policy } = confinement;
      const network = { hosts: policy.allowNet, loopback: [] };
      return inBubblewrap(bwrap, shellArgv(command, variablesOf(policy)), confinement, network, env);
    },
  };
}
