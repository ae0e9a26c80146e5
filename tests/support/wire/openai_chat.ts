import { dataEvent, USAGE, type WireFormat } from "../../../src/doctor/self_test/format.ts";

const usage = {
  prompt_tokens: USAGE.input,
  completion_tokens: USAGE.output,
  total_tokens: USAGE.input + USAGE.output,
};

const finishOf = (reply) => "text" in reply ? "stop" : "tool_calls";

function messageOf(reply, id) {
  if ("text" in reply) return { role: "assistant", content: reply.text };
  const call = { name: reply.tool, arguments: JSON.stringify(reply.input) };
  return {
    role: "assistant",
    tool_calls: [{ index: 0, id: `call_${id}`, type: "function", function: call }],
  };
}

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
    return [
      chunk({ index: 0, delta: messageOf(reply, id), finish_reason: null }),
      chunk({ index: 0, delta: {}, finish_reason: finishOf(reply) }, usage),
      "data: [DONE]\n\n",
    ];
  },
  whole: (reply, id, { model }) => ({
    ...{ id, object: "chat.completion", created: 0, model, usage },
    choices: [{ index: 0, message: messageOf(reply, id), finish_reason: finishOf(reply) }],
  }),
};
