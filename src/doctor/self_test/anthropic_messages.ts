import { objectsIn } from "../../agents/shared/values.ts";
import { namedEvent, USAGE, type WireFormat } from "./format.ts";

/** Anthropic's Messages API, with Claude Code's tools. */
export const anthropicMessages: WireFormat = {
  name: "anthropic-messages",
  path: /\/messages$/,
  write: (path, content) => ({ tool: "Write", input: { file_path: path, content } }),
  shell: (command) => ({ tool: "Bash", input: { command } }),
  report: (value) => ({ tool: "StructuredOutput", input: value }),
  toolResults: (body) =>
    objectsIn(objectsIn(body.messages).flatMap(({ content }) => content)).filter(({ type }) =>
      type === "tool_result"
    )
      .map(({ content }) => content),
  stream(reply, id, { model }) {
    const [block, delta, stopReason] = "text" in reply
      ? [{ type: "text", text: "" }, { type: "text_delta", text: reply.text }, "end_turn"]
      : [
        { type: "tool_use", id: `toolu_${id}`, name: reply.tool, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(reply.input) },
        "tool_use",
      ];
    const usage = { input_tokens: USAGE.input, output_tokens: 0 };
    return [
      namedEvent("message_start", {
        message: { id: `msg_${id}`, type: "message", role: "assistant", model, content: [], usage },
      }),
      namedEvent("content_block_start", { index: 0, content_block: block }),
      namedEvent("content_block_delta", { index: 0, delta }),
      namedEvent("content_block_stop", { index: 0 }),
      namedEvent("message_delta", {
        delta: { stop_reason: stopReason },
        usage: { output_tokens: USAGE.output },
      }),
      namedEvent("message_stop"),
    ];
  },
};
