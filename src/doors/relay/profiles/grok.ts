import type { Agent } from "../../../mod.ts";
import { effortFlag, fullAccessFlag, maxTurnsFlag, modelFlag, readOnlyFlag, resumeFlags } from "../flags.ts";
import type { RelayProfile } from "../profile.ts";

export function grokProfile(agent: Agent): RelayProfile {
  return {
    agent,
    flags: {
      model: modelFlag(agent),
      effort: effortFlag(agent),
      "max-turns": maxTurnsFlag,
      ...resumeFlags(agent),
      "read-only": readOnlyFlag,
      "full-access": fullAccessFlag("No sandbox"),
    },
    options: () => ({
      planMode: true,
      requireSandbox: true,
      allMessages: true,
      exactModel: true,
      memory: true,
    }),
    // It refuses to resume a session under another sandbox.
    keepAccess: true,
    alwaysFinal: true,
    fields: ({ asked, request, transcript, version }) => ({
      tool: "grok",
      grokVersion: version,
      autonomy: { read: "read-only", write: "workspace-write", full: "full-access" }[request.access],
      effort: request.worker.effort ?? null,
      resumeLast: Boolean(asked.resumeLast),
      sessionId: transcript.sessionId ?? request.session ?? null,
      usage: transcript.details.usage ?? null,
    }),
  };
}
