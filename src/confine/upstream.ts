// The user's own proxy, through which ours must go where the machine has no other way out.
import type { Env } from "../system/context.ts";

/** Whether a URL's host is the machine itself. */
export function isLoopback(hostname: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

function proxySetting(env: Env, name: string): string | undefined {
  return env[name] || env[name.toUpperCase()] || undefined;
}

function isExempt(hostname: string, port: number, env: Env): boolean {
  return (proxySetting(env, "no_proxy") ?? "").toLowerCase().split(/[\s,]+/).some((entry) => {
    const name = entry.replace(/^\*?\./, "");
    return entry === "*" || [hostname, `${hostname}:${port}`].some((host) => `.${host}`.endsWith(`.${name}`));
  });
}

/** The proxy that the user's variables name for a server; undefined if it is reached directly. */
export function upstreamFor(hostname: string, port: number, isTunnel: boolean, env: Env): URL | undefined {
  const named = proxySetting(env, isTunnel ? "https_proxy" : "http_proxy") ?? proxySetting(env, "all_proxy");
  if (!named || isLoopback(hostname) || isExempt(hostname, port, env)) return undefined;
  return URL.parse(named.includes("://") ? named : `http://${named}`) ?? undefined;
}

/** Whether we can speak to a proxy. We know no SOCKS. */
export function isHttpProxy({ protocol }: URL): boolean {
  return protocol === "http:" || protocol === "https:";
}

/** A connection to an HTTP proxy. */
export function connectUpstream({ protocol, hostname, port }: URL): Promise<Deno.Conn> {
  return protocol === "https:"
    ? Deno.connectTls({ hostname, port: Number(port || 443) })
    : Deno.connect({ hostname, port: Number(port || 80) });
}

/** The header that logs in to a proxy, if its URL has a user. */
export function loginHeaders({ username, password }: URL): string[] {
  if (!username) return [];
  const bytes = `${username}:${password}`.replace(
    /%([\da-f]{2})/gi,
    (_, hex) => String.fromCharCode(parseInt(hex, 16)),
  );
  return [`Proxy-Authorization: Basic ${btoa(bytes)}`];
}
