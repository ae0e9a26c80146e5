import type { Case } from "../case.ts";

const conversation_id = "3f6b1c0e-2a4d-4b8e-9c71-5e0d8a7f6b42";
const run_url = "https://oz.example.invalid/runs/r1";

export default {
  success: [
    { type: "system", event_type: "run_started", run_id: "r1", run_url },
    { type: "system", event_type: "conversation_started", conversation_id },
    { type: "tool_call", tool: "run_command", command: "ls" },
    { type: "tool_error", error: "no such file" },
    { type: "agent", text: "Fixed the test." },
    { type: "agent_reasoning", text: "Nothing is left." },
  ],
  message: "Fixed the test.",
  sessionId: conversation_id,
  fields: {
    tool: "oz",
    conversationId: conversation_id,
    runId: "r1",
    runUrl: run_url,
    snapshotDisabled: true,
  },
  failure: { stdout: [{ type: "error", message: "Quota exceeded" }], exit: 0, kind: "rate_limit" },
  resume: { flags: ["--conversation", conversation_id], argv: ["--conversation", conversation_id] },
} satisfies Case;
