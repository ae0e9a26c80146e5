import type { Case } from "../case.ts";

const sessionId = "01a2e0a5-dff1-76b3-91f6-b916e9550932";

export default {
  success: "grok-success-edit.jsonl",
  message: "done",
  sessionId,
  answers: { version: "1.0.0" },
  fields: { tool: "grok", grokVersion: "1.0.0", autonomy: "workspace-write" },
  usage: { inputTokens: 20, cachedInputTokens: 8, outputTokens: 4 },
  failure: { stdout: "grok-auth-failure.jsonl", exit: 1, kind: "auth" },
  resume: { flags: ["--session", sessionId], argv: ["--resume", sessionId] },
  readOnly: {
    flags: ["--read-only"],
    argv: ["--deny", "Bash", "--deny", "Edit", "--deny", "Write"],
    enclosed: { argv: ["off", "--deny", "Edit", "--deny", "Write"] },
  },
} satisfies Case;
