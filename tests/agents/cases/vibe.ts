import type { Case } from "../case.ts";

const sessionId = "7d0c2f3e-91b4-4f6a-8c55-0a1b2c3d4e5f";
const says = (role, text) => ({ sessionId, type: "message", role, content: [{ type: "text", text }] });

export default {
  success: [
    says("user", "Fix it."),
    says("assistant", "I will look first."),
    { sessionId, type: "effect", title: "edit", state: { status: "completed" } },
    says("assistant", "Fixed the test."),
  ],
  message: "Fixed the test.",
  sessionId,
  fields: { tool: "vibe", agent: "accept-edits", maxTurns: null, maxPrice: null, maxTokens: null },
  failure: {
    stderr: "<vibe_stop_event>Turn limit of 3 reached</vibe_stop_event>\n",
    exit: 1,
    kind: "max_turns",
  },
  resume: { flags: ["--session", sessionId], argv: ["--resume", sessionId] },
  readOnly: {
    flags: ["--plan-only"],
    argv: ["--enabled-tools", "read", "--enabled-tools", "read_file", "--enabled-tools", "grep"],
  },
} satisfies Case;
