import type { Case } from "../case.ts";

const sessionId = "01ad08f2-8475-4141-b055-2061c7344d10";

export default {
  success: "claude-success-edit",
  message: "Created hello.txt.",
  sessionId,
  fields: { tool: "claude", claudeVersion: "1.0.0", resultSubtype: "success", shellSandbox: "strict" },
  usage: { inputTokens: 300, outputTokens: 60 },
  failure: { stdout: "claude-auth-failure", exit: 1, kind: "auth" },
  resume: { flags: ["--session", sessionId], argv: ["--resume", sessionId] },
  readOnly: {
    flags: ["--read-only"],
    argv: ["--tools", "Read,Glob,Grep"],
    run: { argv: ["--permission-mode", "dontAsk"] },
  },
} satisfies Case;
