// A sandbox's only way out: an HTTP proxy that connects to the allowed hosts.
import { decode, encode } from "../system/text.ts";

const MAX_HEAD_BYTES = 65536;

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

async function forward(from: Deno.Conn, to: Deno.Conn): Promise<void> {
  const bytes = new Uint8Array(65536);
  for (let count; (count = await from.read(bytes));) await send(to, bytes.subarray(0, count));
  await to.closeWrite();
}

async function serve(client: Deno.Conn, allowed: string[]): Promise<void> {
  const answer = (status: string, text: string = ""): Promise<void> =>
    send(client, encode(`HTTP/1.1 ${status}\r\n\r\n${text}`));
  const { lines: [request, ...headers], rest } = await readHead(client);
  const [method, target, version] = request.split(" ");
  const tunnel = method === "CONNECT";
  const { hostname, port, pathname, search } = new URL(tunnel ? `http://${target}` : target);
  if (!isAllowed(hostname, allowed)) {
    return answer("403 Forbidden", `The sandbox blocks ${hostname}: pass --allow-net ${hostname}\n`);
  }
  using server = await Deno.connect({ hostname, port: Number(port || 80) }).catch(() => undefined);
  if (!server) return answer("502 Bad Gateway", `Cannot connect to ${hostname}\n`);
  if (tunnel) await answer("200 OK");
  else {
    // The client's next request may be for another host, so this connection serves one.
    const kept = headers.filter((line) => !/^(proxy-[\w-]+|connection):/i.test(line));
    const head = [`${method} ${pathname}${search} ${version}`, ...kept, "Connection: close"];
    await send(server, encode(`${head.join("\r\n")}\r\n\r\n`));
  }
  await send(server, rest);
  forward(client, server).catch(() => server[Symbol.dispose]());
  await forward(server, client);
}

/** Serves the listener's connections until it is disposed of. */
export function serveProxy(listener: Deno.Listener, allowed: string[]): Disposable {
  const clients = new Set<Deno.Conn>();
  const drop = (client: Deno.Conn): void => void (clients.delete(client) && client[Symbol.dispose]());
  // The client is untrusted code, so no request of its may end our process: it sees its connection close instead.
  (async () => {
    for await (const client of listener) {
      clients.add(client);
      const close = (): void => drop(client);
      serve(client, allowed).then(close, close);
    }
  })().catch(() => listener[Symbol.dispose]());
  return {
    [Symbol.dispose](): void {
      listener[Symbol.dispose]();
      clients.forEach(drop);
    },
  };
}
