import type { Case } from "../case.ts";

const conversation_id = "9f1827a7-3506-4a85-add9-63182b9917a4";
const usage = { input_tokens: 100, output_tokens: 60, cache_read_tokens: 200, total_tokens: 160 };
const denied_actions = [{ action: "command", display_name: "RunCommand" }];

export default {
  success: [
    { event: "init", conversation_id, init: { permission_mode: "request-review" } },
    { event: "step_update", step_update: { state: "DONE", step_type: "tool", tool_name: "write_file" } },
    { event: "result", result: { conversation_id, status: "SUCCESS", response: "Fixed the test.\n", usage } },
  ],
  script:
    `for arg; do [ "$last" != --log-file ] || echo 'Conversation using project ID: 4e1d-77' > "$arg"; last=$arg; done`,
  message: "Fixed the test.",
  sessionId: conversation_id,
  fields: { tool: "agy", agyVersion: "1.0.0", conversationId: conversation_id, projectId: "4e1d-77" },
  usage: { inputTokens: 300, cachedInputTokens: 200, outputTokens: 60 },
  failure: {
    stdout: [{
      event: "result",
      result: { conversation_id, status: "SUCCESS", response: "", denied_actions },
    }],
    exit: 0,
    kind: "worker_error",
  },
  resume: { flags: ["--conversation", conversation_id], argv: ["--conversation", conversation_id] },
  readOnly: {
    flags: ["--read-only"],
    argv: [
      "--mode",
      "plan",
      "--settings",
      '{"permissions":{"deny":["command(*)","mcp(*)","write_file(*)"]}}',
    ],
  },
} satisfies Case;
