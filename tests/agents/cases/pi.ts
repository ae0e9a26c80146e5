import type { Case } from "../case.ts";

const sessionId = "01a2e0a5-e75a-77af-9253-550bec11449d";

export default {
  success: "pi-success-edit.jsonl",
  message: "done",
  sessionId,
  fields: { tool: "pi", piVersion: "1.0.0", actualProvider: "mock", actualModel: "m", stopReason: "stop" },
  usage: { inputTokens: 20, cachedInputTokens: 8, outputTokens: 4 },
  failure: { stdout: "pi-auth-failure.jsonl", exit: 0, kind: "auth" },
  resume: { flags: ["--session", sessionId], argv: ["--session", sessionId] },
  readOnly: { flags: ["--read-only"], argv: ["--no-approve", "--tools", "read,grep,find,ls", "--no-mcp"] },
} satisfies Case;
