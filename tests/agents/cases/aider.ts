import type { Case } from "../case.ts";

// An answer that quotes an error is no failure.
const message =
  "Handled it.\nlitellm.RateLimitError is now caught.\n\nTokens: 2.4k sent, 60 received.\nApplied edit to a.txt";

export default {
  success: `${message}\n`,
  message,
  fields: { tool: "aider", aiderVersion: "1.0.0", editFormat: null, resumed: false },
  failure: {
    stdout: "litellm.AuthenticationError: Incorrect API key provided\n" +
      "The API provider is not able to authenticate you. Check your API key.\n",
    exit: 0,
    kind: "auth",
  },
  resume: { flags: ["--resume-last"], argv: ["--restore-chat-history"] },
  readOnly: { flags: ["--read-only"], argv: ["--dry-run", "--no-auto-lint", "--no-auto-test"] },
} satisfies Case;
