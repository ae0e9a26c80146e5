import type { Agent } from "../../../mod.ts";
import { commonFields } from "../fields.ts";
import { addDirFlag, modelFlag, readOnlyFlag, resumeFlags } from "../flags.ts";
import type { RelayProfile } from "../profile.ts";

export function kimiProfile(agent: Agent): RelayProfile {
  return {
    agent,
    flags: {
      model: modelFlag(agent),
      ...resumeFlags(agent),
      "read-only": readOnlyFlag,
      "add-dir": addDirFlag(agent),
    },
    options: () => ({ allMessages: true }),
    timeout: "30m",
    fields: (view) => commonFields("kimi", "kimiVersion", view),
  };
}
