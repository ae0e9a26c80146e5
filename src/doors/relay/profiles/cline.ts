import type { Agent } from "../../../mod.ts";
import { commonFields, providerFields, providerSummary } from "../fields.ts";
import { effortFlag, modelFlag, optionFlag, providerFlag, readOnlyFlag } from "../flags.ts";
import type { RelayProfile } from "../profile.ts";

export function clineProfile(agent: Agent): RelayProfile {
  return {
    agent,
    flags: {
      provider: providerFlag(agent),
      model: modelFlag(agent),
      thinking: effortFlag(agent),
      plan: readOnlyFlag,
      "auto-approve": optionFlag(agent, "autoApprove", "false refuses every tool call.", "BOOL"),
      approve: optionFlag(
        agent,
        "trustProject",
        "Trust the project's hooks and plugins, which run with the user's rights.",
      ),
    },
    timeout: "30m",
    summary: providerSummary,
    fields: (view) => ({
      ...commonFields("cline", "clineVersion", view),
      ...providerFields(view),
      planMode: view.request.access === "read",
      autoApprove: view.request.access !== "read" && view.options.autoApprove !== "false",
      finishReason: view.transcript.details.finishReason ?? null,
      durationMs: view.transcript.details.durationMs ?? null,
    }),
  };
}
