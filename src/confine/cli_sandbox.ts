// Our sandbox around the whole process of a CLI.
import type { Env } from "../system/context.ts";
import { DelegateError } from "../system/errors.ts";
import { isWindows } from "../system/path.ts";
import { findProgram } from "../system/programs.ts";
import { inBubblewrap } from "./bubblewrap.ts";
import { inSeatbelt } from "./cli_seatbelt.ts";
import type { Confinement, Network, Wrapped } from "./types.ts";
import { isHttpProxy, isLoopback, upstreamFor } from "./upstream.ts";

/** Only root can listen below this port, so a sandbox could not stand in for a server there. */
const FIRST_FREE_PORT = 1024;

/** The way to a model's servers, each a host or a URL. Undefined if the proxy could not lead to one of them. */
export function routesTo(servers: string[], env: Env): Pick<Network, "hosts" | "loopback"> | undefined {
  const routes: Pick<Network, "hosts" | "loopback"> = { hosts: [], loopback: [] };
  for (const server of servers) {
    const url = URL.parse(server.includes("://") ? server : `https://${server}`);
    if (!url?.hostname) return undefined;
    const [host, isSecure] = [decodeURIComponent(url.hostname), url.protocol === "https:"];
    const port = Number(url.port || (isSecure ? 443 : 80));
    const upstream = upstreamFor(host, port, isSecure, env);
    if (upstream && !isHttpProxy(upstream)) return undefined;
    if (!isLoopback(host)) routes.hosts.push(host);
    else if (port < FIRST_FREE_PORT || !["localhost", "127.0.0.1"].includes(host)) return undefined;
    else if (!routes.loopback.some((known) => known.port === port)) routes.loopback.push({ host, port });
  }
  return routes;
}

/**
 * Wraps a CLI's argv. With no `network` it keeps the machine's.
 * @throws {DelegateError} that says what to install, where there is no sandbox.
 */
export function inCliSandbox(
  argv: string[],
  confinement: Confinement,
  network: Network | undefined,
  env: Env,
): Promise<Wrapped> {
  if (Deno.build.os === "darwin") return inSeatbelt(argv, confinement.policy, network, env);
  const bwrap = !isWindows && findProgram("bwrap", env);
  if (bwrap && (!network || findProgram("socat", env))) {
    return inBubblewrap(bwrap, argv, confinement, network, env);
  }
  throw new DelegateError(
    isWindows ? "run this under WSL" : "install bubblewrap and socat",
    "missing_program",
  );
}
