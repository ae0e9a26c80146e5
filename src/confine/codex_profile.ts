// A policy as one of Codex's permission profiles.
import { pathRules, type Policy } from "./policy.ts";

const ACCESS = { write: "write", read: "read", none: "deny" };

/** The hosts that Codex puts in NO_PROXY when commands may listen. On Linux only the proxy leads to them. */
const LOCAL_HOST = /^(localhost|(127|10|192\.168|172\.(1[6-9]|2\d|3[01]))\.[\d.]+)$/i;

/** An inline table of strings. */
function tomlTable(entries: string[][]): string {
  return `{${entries.map((entry) => entry.map((text) => JSON.stringify(text)).join("=")).join(",")}}`;
}

/** The options that define the profile `name`. */
export function profileOptions(name: string, policy: Policy): string[] {
  const filesystem = tomlTable([
    [":root", "read"],
    ...pathRules(policy).map(({ path, access }) => [path, ACCESS[access]]),
  ]);
  // Behind the proxy, even with no host allowed, a command on Linux has a loopback of its own.
  const domains = tomlTable(policy.allowNet.map((host) => [host, "allow"]));
  // This also lets an allowed name have a private address. Commands on Linux can listen without it.
  const isLocalOpen = Deno.build.os !== "linux" || !policy.allowNet.some((host) => LOCAL_HOST.test(host));
  const network = `{enabled=true,allow_local_binding=${isLocalOpen},domains=${domains}}`;
  return [
    "-c",
    "features.network_proxy=true",
    "-c",
    `permissions.${name}={filesystem=${filesystem},network=${network}}`,
  ];
}
