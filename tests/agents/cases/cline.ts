import type { Case } from "../case.ts";

export default {
  success: "cline-success-edit.jsonl",
  message: "done",
  fields: {
    tool: "cline",
    clineVersion: "1.0.0",
    actualModel: "m",
    finishReason: "completed",
    autoApprove: true,
  },
  usage: { inputTokens: 20, cachedInputTokens: 8, outputTokens: 4 },
  failure: { stdout: "cline-auth-failure.jsonl", exit: 1, kind: "auth" },
  readOnly: { flags: ["--plan"], argv: ["--plan"], env: { CLINE_GLOBAL_SETTINGS_PATH: /cline-settings/ } },
} satisfies Case;
