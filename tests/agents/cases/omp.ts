import type { Case } from "../case.ts";

const sessionId = "01a2e0a6-28a5-74a3-8688-3bdc5b633c34";

export default {
  success: "omp-success-edit.jsonl",
  message: "done",
  sessionId,
  fields: { tool: "omp", ompVersion: "1.0.0", actualModel: "m", yolo: true, projectTrusted: false },
  usage: { inputTokens: 20, cachedInputTokens: 8, outputTokens: 4 },
  failure: { stdout: "omp-auth-failure.jsonl", exit: 1, kind: "auth" },
  resume: { flags: ["--session", sessionId], argv: ["--session", sessionId] },
  readOnly: { flags: ["--read-only"], argv: ["--tools", "read,grep,glob", "--no-tools"] },
} satisfies Case;
