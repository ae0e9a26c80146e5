import type { Case } from "../case.ts";

const sessionId = "f83f21bc-31e7-48fb-ae16-a72fe02733d8";

export default {
  success: "commandcode-success-edit",
  message: "Added b.txt.",
  sessionId,
  fields: {
    commandCodeVersion: "1.0.0",
    resultLine: "complete",
    resultSubtype: "success",
    stopReason: "end_turn",
  },
  usage: { inputTokens: 200, cachedInputTokens: 0, outputTokens: 40 },
  failure: { stdout: "commandcode-auth-failure", exit: 3, kind: "auth" },
  resume: { flags: ["--session", sessionId], argv: ["--resume", sessionId] },
  readOnly: { flags: ["--read-only"], argv: ["--permission-mode", "plan"] },
} satisfies Case;
