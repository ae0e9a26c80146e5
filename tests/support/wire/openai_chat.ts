import { dataEvent, USAGE, type WireFormat } from "./format.ts";

/** OpenAI's Chat Completions API, with OpenCode's tools. */
export const openaiChat: WireFormat = {
  name: "openai-chat",
  path: /\/chat\/completions$/,
  write: (filePath, content) => ({ tool: "write", input: { filePath, content } }),
  shell: (command) => ({ tool: "bash", input: { command, description: "Run a command" } }),
  toolResults: (body) => body.messages.filter(({ role }) => role === "tool").map(({ content }) => content),
  stream(reply, id, { model }) {
    const chunk = (choice, usage?) =>
      dataEvent({ id, object: "chat.completion.chunk", created: 0, model, choices: [choice], usage });
    const delta = "text" in reply ? { content: reply.text } : {
      tool_calls: [{
        index: 0,
        id: `call_${id}`,
        type: "function",
        function: { name: reply.tool, arguments: JSON.stringify(reply.input) },
      }],
    };
    const { input, output } = USAGE;
    return [
      chunk({ index: 0, delta: { role: "assistant", ...delta }, finish_reason: null }),
      chunk(
        { index: 0, delta: {}, finish_reason: "text" in reply ? "stop" : "tool_calls" },
        { prompt_tokens: input, completion_tokens: output, total_tokens: input + output },
      ),
      "data: [DONE]\n\n",
    ];
  },
};
