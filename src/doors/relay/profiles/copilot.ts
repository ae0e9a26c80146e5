import type { Agent } from "../../../mod.ts";
import { commonFields } from "../fields.ts";
import { effortFlag, modelFlag, optionFlag, readOnlyFlag, resumeFlags } from "../flags.ts";
import type { RelayProfile } from "../profile.ts";

export function copilotProfile(agent: Agent): RelayProfile {
  return {
    agent,
    flags: {
      model: modelFlag(agent),
      effort: effortFlag(agent),
      ...resumeFlags(agent),
      "read-only": readOnlyFlag,
      "allow-all-tools": {
        ...optionFlag(agent, "allowAllTools", "Approve edits and commands. Needed to edit."),
        access: "write",
      },
    },
    options: () => ({ planMode: true, failOnDenial: true }),
    timeout: "30m",
    fields: (view) => ({
      ...commonFields("copilot", "copilotVersion", view),
      copilotVersion: /\d+\.\d+\.\d+(-\w+)?/.exec(view.version ?? "")?.[0] ?? view.version,
      effort: view.request.worker.effort ?? null,
      allowAllTools: view.request.access === "full" || Boolean(view.options.allowAllTools),
    }),
  };
}
