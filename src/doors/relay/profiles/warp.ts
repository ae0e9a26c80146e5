import type { Agent } from "../../../mod.ts";
import { commonFields } from "../fields.ts";
import { modelFlag, optionFlag, sessionFlag } from "../flags.ts";
import type { RelayProfile } from "../profile.ts";

export function warpProfile(agent: Agent): RelayProfile {
  return {
    agent,
    flags: {
      model: modelFlag(agent),
      conversation: sessionFlag(agent),
      profile: optionFlag(agent, "profile", "The Warp agent profile.", "ID"),
      name: optionFlag(agent, "name", "A label for the run.", "NAME"),
      skill: optionFlag(agent, "skill", "A Warp skill to start from.", "SPEC"),
      mcp: optionFlag(agent, "mcp", "An MCP server, as a file or JSON. Repeatable.", "SPEC"),
      "no-snapshot": { help: "Upload no snapshot of the workspace. This holds without the flag too." },
    },
    options: () => ({ allMessages: true }),
    timeout: "30m",
    sessionName: "conversation",
    fields: (view) => ({
      ...commonFields("oz", "ozVersion", view),
      profile: view.options.profile ?? null,
      snapshotDisabled: true,
      conversationId: view.transcript.sessionId ?? null,
      runId: view.transcript.details.runId ?? null,
      runUrl: view.transcript.details.runUrl ?? null,
    }),
  };
}
