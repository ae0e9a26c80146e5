import type { Case } from "../case.ts";

const sessionId = "session_9278fa65-f0e9-4097-9042-40aad9c5d468";

export default {
  success: "kimi-success-edit.jsonl",
  message: "done",
  sessionId,
  fields: { tool: "kimi", kimiVersion: "1.0.0", resumed: false },
  failure: { stderr: "error: failed to run prompt: provider.auth_error: scripted\n", exit: 1, kind: "auth" },
  resume: { flags: ["--session", sessionId], argv: ["--session", sessionId] },
  readOnly: { flags: ["--read-only"], env: { KIMI_CODE_TOOLS_DISABLED: /^Bash,Write,Edit,/ } },
} satisfies Case;
