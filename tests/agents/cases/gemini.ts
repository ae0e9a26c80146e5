import type { Case } from "../case.ts";

const sessionId = "83e01664-0775-4f21-8c36-fc2b19befcb4";

export default {
  success: "gemini-success-edit",
  message: "Created hello.txt.",
  sessionId,
  fields: { tool: "gemini", readOnly: false },
  usage: { inputTokens: 300, cachedInputTokens: 0, outputTokens: 60 },
  failure: { stdout: "gemini-auth-failure", exit: 145, kind: "auth" },
  resume: { flags: ["--session", sessionId], argv: ["--resume", sessionId] },
  readOnly: {
    flags: ["--read-only"],
    argv: ["--approval-mode", "default", "--admin-policy"],
    enclosed: { argv: ["yolo", "--admin-policy"] },
  },
} satisfies Case;
