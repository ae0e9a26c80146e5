import type { Case } from "../case.ts";

const sessionId = "brisk-otter";
const exported = {
  session_id: sessionId,
  final_metrics: { total_prompt_tokens: 300, total_completion_tokens: 60 },
};

export default {
  success: "Fixed the test.\n",
  script: `for arg; do [ "$last" != --export ] || echo '${
    JSON.stringify(exported)
  }' > "$arg"; last=$arg; done`,
  message: "Fixed the test.",
  sessionId,
  usage: { inputTokens: 300, outputTokens: 60 },
  failure: { stderr: "Unknown model: 'x'\nAvailable:\n", exit: 1, kind: "model_catalog_unavailable" },
  readOnly: { flags: ["--read-only"], argv: ["--permission-mode", "auto"] },
} satisfies Case;
