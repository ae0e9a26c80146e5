import type { Case } from "../case.ts";

const session_id = "5b1c7a52-0f0e-4c47-9f7e-6d0a1d3c2b11";
const usage = { input_tokens: 300, output_tokens: 60 };

export default {
  success: [
    { type: "system", subtype: "init", session_id, model: "Auto", permissionMode: "auto" },
    {
      type: "result",
      subtype: "success",
      is_error: false,
      result: "Fixed the test.",
      session_id,
      usage,
      total_cost_usd: 0,
    },
  ],
  message: "Fixed the test.",
  sessionId: session_id,
  fields: { tool: "qoder", permissionMode: "auto", actualModel: "Auto", qoderErrors: [], usage },
  usage: { inputTokens: 300, outputTokens: 60, costUsd: null },
  failure: { stderr: "\x1b[31mNot logged in · Please run /login\x1b[0m\n", exit: 1, kind: "auth" },
  resume: { flags: ["--resume", session_id], argv: ["--resume", session_id] },
  readOnly: {
    flags: ["--permission-mode", "plan"],
    argv: ["--tools", "Read", "Grep", "Glob", "--strict-mcp-config"],
  },
} satisfies Case;
