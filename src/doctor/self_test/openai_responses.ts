import { objectsIn } from "../../agents/shared/values.ts";
import { namedEvent, type Reply, USAGE, type WireFormat } from "./format.ts";

function outputItem(reply: Reply, id: string): object {
  if ("text" in reply) {
    const content = [{ type: "output_text", text: reply.text }];
    return { type: "message", id: `msg_${id}`, role: "assistant", content };
  }
  const call = { call_id: `call_${id}`, name: reply.tool, namespace: reply.namespace };
  return reply.freeform
    ? { type: "custom_tool_call", ...call, input: reply.input }
    : { type: "function_call", ...call, arguments: JSON.stringify(reply.input) };
}

/** OpenAI's Responses API, with Codex's tools. A patch always ends its file with a newline. */
export const openaiResponses: WireFormat = {
  name: "openai-responses",
  path: /\/responses$/,
  write(path, content) {
    const lines = content.replace(/\n$/, "").split("\n").map((line) => `+${line}\n`).join("");
    const input = `*** Begin Patch\n*** Add File: ${path}\n${lines}*** End Patch\n`;
    return { tool: "apply_patch", input, freeform: true };
  },
  shell: (cmd) => ({ tool: "exec_command", input: { cmd } }),
  toolResults: (body) =>
    objectsIn(body.input).filter((item) => item.type?.endsWith("_output")).map((item) => item.output),
  stream(reply, id) {
    const { input, output } = USAGE;
    const usage = { input_tokens: input, output_tokens: output, total_tokens: input + output };
    return [
      namedEvent("response.created", { response: { id: `resp_${id}` } }),
      namedEvent("response.output_item.done", { item: outputItem(reply, id) }),
      namedEvent("response.completed", { response: { id: `resp_${id}`, usage } }),
    ];
  },
};
