// A policy as one of Codex's permission profiles.
import { pathRules, type Policy } from "./policy.ts";

const ACCESS = { write: "write", read: "read", none: "deny" };

/** An inline table of strings. */
export function tomlTable(entries: string[][]): string {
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
  const network = `{enabled=true,allow_local_binding=true,domains=${domains}}`;
  return [
    "-c",
    "features.network_proxy=true",
    "-c",
    `permissions.${name}={filesystem=${filesystem},network=${network}}`,
  ];
}
