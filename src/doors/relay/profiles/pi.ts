import type { Agent } from "../../../mod.ts";
import { commonFields, providerFields, providerSummary } from "../fields.ts";
import { effortFlag, modelFlag, optionFlag, providerFlag, readOnlyFlag, resumeFlags } from "../flags.ts";
import type { RelayProfile } from "../profile.ts";

export function piProfile(agent: Agent): RelayProfile {
  return {
    agent,
    flags: {
      provider: providerFlag(agent),
      model: modelFlag(agent),
      thinking: effortFlag(agent),
      ...resumeFlags(agent),
      "read-only": readOnlyFlag,
      approve: optionFlag(
        agent,
        "trustProject",
        "Trust the project's .pi settings and extensions, which run with the user's rights.",
      ),
    },
    options: () => ({ allMessages: true }),
    timeout: "30m",
    summary: providerSummary,
    fields: (view) => ({
      ...commonFields(agent.key, `${agent.key}Version`, view),
      ...providerFields(view),
      thinking: view.request.worker.effort ?? null,
      projectTrusted: Boolean(view.options.trustProject),
      stopReason: view.transcript.details.stopReason ?? null,
    }),
  };
}
