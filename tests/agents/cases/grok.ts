import type { Case } from "../case.ts";

const sessionId = "019f3c1e-5b7a-7c20-9d41-2f6e8a0b4c55";
const usage = { input_tokens: 100, cache_read_input_tokens: 200, output_tokens: 60 };

export default {
  success: [
    { type: "tool_call", toolName: "search_replace" },
    { type: "text", data: "Fixed " },
    { type: "text", data: "the test." },
    { type: "end", stopReason: "EndTurn", sessionId, usage },
  ],
  message: "Fixed the test.",
  sessionId,
  fields: { tool: "grok", grokVersion: "1.0.0", autonomy: "workspace-write", usage },
  usage: { inputTokens: 300, cachedInputTokens: 200, outputTokens: 60 },
  failure: { stdout: [{ type: "error", message: "Not signed in. Run grok login." }], exit: 1, kind: "auth" },
  resume: { flags: ["--session", sessionId], argv: ["--resume", sessionId] },
  readOnly: { flags: ["--read-only"], argv: ["--deny", "Bash", "--deny", "Edit", "--deny", "Write"] },
} satisfies Case;
