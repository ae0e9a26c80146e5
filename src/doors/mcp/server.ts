// `delegate mcp`: the tools, served on stdin and stdout.
import type { CallToolResult, ServerContext, Transport } from "@modelcontextprotocol/server";
import { get, isInWorker, repoOf, version } from "../../mod.ts";
import { messageOf } from "../../system/errors.ts";
import { listenForInterrupt } from "../../system/interrupt.ts";
import type { Invocation } from "../../system/invocation.ts";
import { MCP_SDK_FILE, selfForm } from "../../system/self.ts";
import { print } from "../../system/stdio.ts";
import { oneLine } from "../../system/text.ts";
import { every } from "../../system/timers.ts";
import { callerOf } from "./caller.ts";
import { type Call, HANDLERS } from "./handlers.ts";
import type * as Sdk from "./sdk.ts";
import { INSTRUCTIONS, type ToolName, TOOLS } from "./tools.ts";

const PROGRESS_MS = 5000;

/** The SDK's own transport needs Node's streams. This one is never closed, as that would cancel every call's run. */
async function pump({ ReadBuffer }: typeof Sdk, transport: Transport): Promise<void> {
  const { Buffer } = await import("node:buffer");
  // The SDK's reader takes it for granted.
  Object.assign(globalThis, { Buffer });
  const buffer = new ReadBuffer();
  for await (const chunk of Deno.stdin.readable) {
    buffer.append(Buffer.from(chunk));
    for (let isEmpty = false; !isEmpty;) {
      try {
        const message = buffer.readMessage();
        isEmpty = !message;
        if (message) transport.onmessage?.(message);
      } catch (error) {
        transport.onerror?.(error as Error);
      }
    }
  }
}

async function answer(
  name: ToolName,
  given: Pick<Call, "args" | "project" | "hold">,
  { mcpReq }: ServerContext,
): Promise<CallToolResult> {
  const { _meta: meta = {}, signal, notify } = mcpReq;
  const { project } = given;
  using timers = new DisposableStack();
  let progress = 0;
  const report = async (id: string): Promise<void> => {
    const { waitingFor } = await get(id, project);
    const message = `run ${id}${waitingFor ? ` waits for: ${waitingFor}` : ""}`;
    await notify({
      method: "notifications/progress",
      params: { progressToken: meta.progressToken, progress: ++progress, message },
    });
  };
  const follow = (id: string): void => {
    if (meta.progressToken === undefined) return;
    // Progress that cannot be sent is no reason to fail the call.
    const tick = (): void => void (signal.aborted || timers.disposed || report(id).catch(() => {}));
    tick();
    timers.defer(every(PROGRESS_MS, tick));
  };
  try {
    const caller = await callerOf(meta, project);
    const text = await HANDLERS[name]({
      ...given,
      caller,
      signal,
      follow,
      deadline: Date.now() + caller.patienceMs,
    });
    return { content: [{ type: "text", text }] };
  } catch (error) {
    return { content: [{ type: "text", text: oneLine(messageOf(error), 2000) }], isError: true };
  }
}

/** Serves until stdin ends or a signal comes. The runs that it started go on. */
export async function serve({ cwd, env, script, wrapperPid }: Invocation): Promise<void> {
  const sdk: typeof Sdk = await import(
    new URL(selfForm() === "source" ? "sdk.ts" : MCP_SDK_FILE, import.meta.url).href
  );
  const here = Deno.realPathSync(cwd);
  const repo = repoOf({ cwd: here, env });
  // A repository that git refuses is each call's error.
  repo.catch(() => {});
  const pending = new Set<Promise<unknown>>();
  const hold = (work: Promise<unknown>): void => {
    const settled: Promise<unknown> = work.catch(() => {}).finally(() => pending.delete(settled));
    pending.add(settled);
  };
  const transport: Transport = {
    start: () => Promise.resolve(),
    send: (message) => Promise.resolve(print(sdk.serializeMessage(message))),
    close: () => Promise.resolve(),
  };
  sdk.serveStdio(() => {
    // The nesting limit could not hold a worker that had these tools.
    const tools = isInWorker(env) ? [] : Object.entries(TOOLS);
    const server = new sdk.McpServer(
      { name: "delegate", version },
      { instructions: tools.length ? INSTRUCTIONS : undefined },
    );
    for (const [name, { schema, ...definition }] of tools) {
      server.registerTool(
        name,
        { ...definition, inputSchema: sdk.fromJsonSchema<Call["args"]>(schema) },
        async (args, request) => {
          // The library remembers repositories by the `env` object, which must not outlast a call.
          const project = { cwd: here, env: { ...env }, repo: (await repo)?.root, script, door: "mcp" };
          return await answer(name as ToolName, { args, project, hold }, request);
        },
      );
    }
    return server;
  }, { transport });
  const interrupt = listenForInterrupt(wrapperPid);
  await Promise.race([
    pump(sdk, transport),
    new Promise((resolve) => interrupt.addEventListener("abort", resolve)),
  ]);
  // A cancel that came with the last bytes is still on its way through the SDK.
  await new Promise((resolve) => setTimeout(resolve));
  await Promise.all(pending);
}
