// Seatbelt around a whole CLI. Which services a login needs is not known, so all is allowed that is not denied here.
import type { Env } from "../system/context.ts";
import { owning, variablesOf } from "./command.ts";
import type { Policy } from "./policy.ts";
import { proxyVariables, serveNetwork } from "./proxy.ts";
import { fileRules } from "./seatbelt.ts";
import type { Network, Wrapped } from "./types.ts";

/** Apple events, Launch Services and launchd would each start a program outside the sandbox, as would a user's socket. */
const BASE = `(version 1)
(allow default)
(deny file-write* appleevent-send lsopen job-creation signal)
(allow signal (target same-sandbox))
(allow file-write-data (subpath "/dev"))
(deny network-outbound)`;
const OPEN_NETWORK = '(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))';

/** Wraps a CLI's argv. With no `network` it keeps the machine's. */
export async function inSeatbelt(
  argv: string[],
  policy: Policy,
  network: Network | undefined,
  env: Env,
): Promise<Wrapped> {
  await using held = new AsyncDisposableStack();
  const { rules, parameters } = fileRules(policy);
  let variables;
  if (network) {
    const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
    held.use(serveNetwork(listener, network, env));
    for (const { port } of [listener.addr, ...network.loopback]) {
      rules.push(`(allow network-outbound (remote ip "localhost:${port}"))`);
    }
    variables = { ...variablesOf(policy), ...proxyVariables(listener.addr.port) };
  } else rules.push(OPEN_NETWORK);
  const args = ["-p", [BASE, ...rules].join("\n"), ...parameters, "--", ...argv];
  return { path: "/usr/bin/sandbox-exec", args, env: variables, ...owning(held) };
}
