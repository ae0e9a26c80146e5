import type { Case } from "../case.ts";

const session_id = "c6b62c6f-7ead-4fd6-9922-e952131177ff";
const message = "Fixed the test.";
const usage = { inputTokens: 100, cacheReadTokens: 200, cacheWriteTokens: 0, outputTokens: 60 };

export default {
  success: [
    { type: "system", subtype: "init", session_id, model: "Composer", permissionMode: "default" },
    { type: "tool_call", subtype: "started", tool_call: { editToolCall: {} }, session_id },
    { type: "assistant", message: { content: [{ type: "text", text: message }] }, session_id },
    { type: "result", subtype: "success", is_error: false, result: message, session_id, usage },
  ],
  message,
  sessionId: session_id,
  answers: { "create-chat": session_id },
  fields: {
    tool: "cursor-agent",
    cursorAgentVersion: "1.0.0",
    force: true,
    resolvedModel: "Composer",
    usage,
  },
  usage: { inputTokens: 300, cachedInputTokens: 200, outputTokens: 60 },
  failure: {
    stderr: "Cannot use this model: x. Available models: auto, composer\n",
    exit: 1,
    kind: "model_not_found",
  },
  resume: { flags: ["--session", session_id], argv: ["--resume", session_id] },
  readOnly: { flags: ["--read-only"], argv: ["--mode", "plan"], run: { argv: ["--mode", "ask"] } },
} satisfies Case;
