import type { Case } from "../case.ts";

const sessionId = "sess_2c9e4a10-6b7d-4e35-a1f8-93d0c5b7e264";
const usage = { inputTokens: 300, cacheReadTokens: 200, outputTokens: 60 };
const result = {
  type: "result",
  sessionId,
  response: "Fixed the test.",
  usage,
  projection: { contextWindow: 200000 },
};

export default {
  success: `AI SDK Warning System: a banner\n${JSON.stringify(result)}\n`,
  message: "Fixed the test.",
  sessionId,
  fields: { mode: "yolo", zcodeVersion: "1.0.0", zcodeSource: "path", contextWindow: 200000, usage },
  usage: { inputTokens: 300, cachedInputTokens: 200, outputTokens: 60 },
  failure: { stderr: "Error: Unauthorized (traceId: 7f3a)\n", exit: 1, kind: "auth" },
  resume: { flags: ["--session", sessionId], argv: ["--resume", sessionId] },
  readOnly: {
    flags: ["--mode", "plan"],
    argv: ["--mode", "plan", "--disallowed-tools", "Bash,Write,Edit,ApplyPatch,ExitPlanMode"],
  },
} satisfies Case;
