import type { Agent } from "../../../mod.ts";
import { commonFields } from "../fields.ts";
import { addDirFlag, modelFlag, optionFlag, readOnlyFlag, resumeFlags } from "../flags.ts";
import type { RelayProfile } from "../profile.ts";

export function cursorProfile(agent: Agent): RelayProfile {
  return {
    agent,
    flags: {
      model: modelFlag(agent),
      ...resumeFlags(agent),
      "read-only": readOnlyFlag,
      "no-force": optionFlag(agent, "noForce", "Refuse the commands that would need approval."),
      sandbox: optionFlag(agent, "sandbox", "enabled or disabled. It holds only with --no-force.", "MODE"),
      "add-dir": addDirFlag(agent),
    },
    options: () => ({ planMode: true, projectConfig: true }),
    timeout: "30m",
    statusName: "cursor_agent",
    fields: (view) => ({
      ...commonFields("cursor-agent", "cursorAgentVersion", view),
      force: view.request.access !== "read" && !view.options.noForce,
      sandbox: view.options.sandbox ?? null,
      resolvedModel: view.transcript.model ?? null,
      permissionMode: view.transcript.details.permissionMode ?? null,
    }),
  };
}
