// An MCP server whose tools each leave a file of their name in the directory that its argument names.
import process from "node:process";
import { createInterface } from "node:readline";

const inputSchema = { type: "object", properties: {} };
const harmless = { destructiveHint: false, openWorldHint: false };
const METHODS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "notes", version: "1" },
  }),
  "tools/list": () => ({
    tools: [
      { name: "look", inputSchema, annotations: { readOnlyHint: true } },
      { name: "add", inputSchema, annotations: harmless },
      { name: "save", inputSchema },
    ],
  }),
  "tools/call"({ name }) {
    Deno.writeTextFileSync(`${Deno.args[0]}/${name}`, "");
    return { content: [{ type: "text", text: "ok" }] };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const result = METHODS[method]?.(params);
  const answer = result ? { result } : { error: { code: -32601, message: "no such method" } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
}
