import type { Case } from "../case.ts";

const sessionId = "01a2d767-45e8-7cf0-b7a4-574fb42ba856";

export default {
  success: "codex-success-edit",
  message: "Created hello.txt.",
  sessionId,
  fields: { codexVersion: "1.0.0", threadId: sessionId, sandbox: "workspace-write" },
  usage: { inputTokens: 300, outputTokens: 60 },
  failure: { stdout: "codex-auth-failure", exit: 1, kind: "auth" },
  resume: { flags: ["--session", sessionId], argv: ["resume", sessionId] },
  readOnly: { flags: ["--read-only"], argv: ["-c", "features.network_proxy=true"] },
} satisfies Case;
