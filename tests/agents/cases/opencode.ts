import type { Case } from "../case.ts";

const sessionId = "ses_d2898addaffe15I2j7el1bne44";
const env = {
  OPENCODE_DISABLE_PROJECT_CONFIG: "1",
  OPENCODE_CONFIG_CONTENT: /"bash":"deny".*"edit":\{"\*":"deny"\}/,
};

export default {
  success: "opencode-success-edit",
  message: "Created hello.txt.",
  sessionId,
  flags: ["--model", "mock/m"],
  fields: { tool: "opencode", opencodeVersion: "1.0.0", agent: "build", auto: true, cost: 0 },
  usage: { inputTokens: 300, cachedInputTokens: 0, outputTokens: 60 },
  failure: { stdout: "opencode-permission-rejected", exit: 0, kind: "worker_error" },
  resume: { flags: ["--session", sessionId], argv: ["--session", sessionId] },
  readOnly: {
    flags: ["--read-only"],
    argv: ["--agent", "plan"],
    env,
    run: { env },
    enclosed: { env: { OPENCODE_CONFIG_CONTENT: /"edit":\{"\*":"deny"\}/ } },
  },
} satisfies Case;
