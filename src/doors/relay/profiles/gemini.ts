import type { Agent } from "../../../mod.ts";
import { commonFields } from "../fields.ts";
import { fullAccessFlag, modelFlag, readOnlyFlag, resumeFlags } from "../flags.ts";
import type { RelayProfile } from "../profile.ts";

export function geminiProfile(agent: Agent): RelayProfile {
  return {
    agent,
    flags: {
      model: modelFlag(agent),
      ...resumeFlags(agent),
      "read-only": readOnlyFlag,
      "full-access": fullAccessFlag("No sandbox"),
    },
    timeout: "30m",
    // The probe takes as long as a short run.
    versionProbe: "optional",
    fields: (view) => commonFields("gemini", "geminiVersion", view),
  };
}
