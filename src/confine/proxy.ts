// A sandbox's only way out: an HTTP proxy that connects to the allowed hosts.
import type { Env } from "../system/context.ts";
import { decode, encode } from "../system/text.ts";
import type { Network } from "./types.ts";
import { connectUpstream, isHttpProxy, loginHeaders, upstreamFor } from "./upstream.ts";

const MAX_HEAD_BYTES = 65536;

/** What a proxy needs besides its hosts. */
export interface ProxyOptions {
  /** The user's environment, which may name a proxy of their own. */
  env?: Env;
  /** Called with the host of each request that is refused. */
  onRefused?(host: string): void;
}

/** Whether a host is listed, by its name or below a `*.` entry. */
export function isAllowed(host: string, allowed: string[]): boolean {
  return allowed.map((name) => name.toLowerCase())
    .some((name) => name.startsWith("*.") ? host.endsWith(name.slice(1)) : host === name);
}

/** The variables that send programs to a proxy on a loopback port. */
export function proxyVariables(port: number): Record<string, string> {
  const names = ["http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"];
  return {
    ...Object.fromEntries(names.map((name) => [name, `http://127.0.0.1:${port}`])),
    NODE_USE_ENV_PROXY: "1",
  };
}

/** A request's head as lines, and the bytes that came after it. */
async function readHead(client: Deno.Conn): Promise<{ lines: string[]; rest: Uint8Array }> {
  const bytes = new Uint8Array(MAX_HEAD_BYTES);
  for (let size = 0, count; (count = await client.read(bytes.subarray(size)));) {
    const from = Math.max(3, size);
    size += count;
    for (let at = from; at < size; at++) {
      if (bytes[at] !== 10 || bytes[at - 2] !== 10) continue;
      return { lines: decode(bytes.subarray(0, at - 3)).split("\r\n"), rest: bytes.subarray(at + 1, size) };
    }
  }
  throw new Error("no request");
}

async function send(to: Deno.Conn, bytes: Uint8Array): Promise<void> {
  for (let done = 0; done < bytes.length;) done += await to.write(bytes.subarray(done));
}

async function forward(from: Deno.Conn, to: Deno.Conn, limit: number = Infinity): Promise<void> {
  const bytes = new Uint8Array(65536);
  for (let count; (count = await from.read(bytes)); limit -= count) {
    await send(to, bytes.subarray(0, Math.max(0, Math.min(count, limit))));
  }
  await to.closeWrite();
}

/** The size of a request's body. One in chunks has none that is known, and ends with the connection. */
function bodySize(headers: string[]): number {
  if (headers.some((line) => /^transfer-encoding:/i.test(line))) return Infinity;
  return Number(/^content-length: *(\d+)/im.exec(headers.join("\n"))?.[1] ?? 0);
}

async function serve(
  client: Deno.Conn,
  allowed: string[],
  { env = {}, onRefused }: ProxyOptions,
): Promise<void> {
  const answer = (status: string, text: string = ""): Promise<void> =>
    send(client, encode(`HTTP/1.1 ${status}\r\n\r\n${text}`));
  const { lines: [request, ...headers], rest } = await readHead(client);
  const [method, target, version] = request.split(" ");
  const tunnel = method === "CONNECT";
  const url = new URL(tunnel ? `http://${target}` : target);
  const [hostname, port] = [url.hostname, Number(url.port || 80)];
  if (!isAllowed(hostname, allowed) && !allowed.includes(`${hostname}:${port}`)) {
    onRefused?.(hostname);
    return answer("403 Forbidden", `The sandbox blocks ${hostname}: pass --allow-net ${hostname}\n`);
  }
  const upstream = upstreamFor(hostname, port, tunnel, env);
  if (upstream && !isHttpProxy(upstream)) {
    return answer("502 Bad Gateway", `Cannot go through a ${upstream.protocol} proxy: name an HTTP one\n`);
  }
  using server = await (upstream ? connectUpstream(upstream) : Deno.connect({ hostname, port }))
    .catch(() => undefined);
  if (!server) return answer("502 Bad Gateway", `Cannot connect to ${upstream?.host ?? hostname}\n`);
  const ask = (what: string, lines: string[]): Promise<void> => {
    const head = [`${method} ${what} ${version}`, ...lines, ...upstream ? loginHeaders(upstream) : []];
    return send(server, encode(`${head.join("\r\n")}\r\n\r\n`));
  };
  if (!tunnel) {
    // The client's next request may be for another host, so this connection serves one.
    const kept = headers.filter((line) => !/^(proxy-[\w-]+|connection):/i.test(line));
    await ask(`${upstream ? url.origin : ""}${url.pathname}${url.search}`, [...kept, "Connection: close"]);
  } else if (upstream) await ask(`${hostname}:${port}`, [`Host: ${hostname}:${port}`]);
  else await answer("200 OK");
  // The user's proxy would serve a further request for any host, so it gets no more than this one's body.
  const body = upstream && !tunnel ? bodySize(headers) : Infinity;
  await send(server, rest.subarray(0, body));
  forward(client, server, body - rest.length).catch(() => server[Symbol.dispose]());
  await forward(server, client);
}

/** Serves the listener's connections until it is disposed of. An entry such as `localhost:8080` opens one port. */
export function serveProxy(
  listener: Deno.Listener,
  allowed: string[],
  options: ProxyOptions = {},
): Disposable {
  const clients = new Set<Deno.Conn>();
  const drop = (client: Deno.Conn): void => void (clients.delete(client) && client[Symbol.dispose]());
  // The client is untrusted code, so no request of its may end our process: it sees its connection close instead.
  (async () => {
    for await (const client of listener) {
      clients.add(client);
      const close = (): void => drop(client);
      serve(client, allowed, options).then(close, close);
    }
  })().catch(() => listener[Symbol.dispose]());
  return {
    [Symbol.dispose](): void {
      listener[Symbol.dispose]();
      clients.forEach(drop);
    },
  };
}

/** Serves as the way out of a network. */
export function serveNetwork(
  listener: Deno.Listener,
  { hosts, loopback, onRefused }: Network,
  env: Env,
): Disposable {
  return serveProxy(listener, [...hosts, ...loopback.map(({ host, port }) => `${host}:${port}`)], {
    env,
    onRefused,
  });
}
