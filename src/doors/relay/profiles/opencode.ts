import type { Agent } from "../../../mod.ts";
import { DelegateError } from "../../../system/errors.ts";
import { commonFields } from "../fields.ts";
import { effortFlag, modelFlag, optionFlag, readOnlyFlag, resumeFlags } from "../flags.ts";
import type { RelayProfile, RelayView } from "../profile.ts";

function roundedCost({ transcript: { usage } }: RelayView): number | null {
  return typeof usage?.costUsd === "number" ? Number(usage.costUsd.toFixed(6)) : null;
}

export function opencodeProfile(agent: Agent): RelayProfile {
  return {
    agent,
    flags: {
      model: { ...modelFlag(agent), help: "The model, as provider/model. Required unless resuming." },
      variant: {
        ...effortFlag(agent),
        value: "NAME",
        help: "The provider's reasoning effort, such as high.",
      },
      ...resumeFlags(agent),
      agent: optionFlag(agent, "agent", "OpenCode's agent; default build. plan only reads.", "NAME"),
      "read-only": readOnlyFlag,
      auto: { help: "Approve whatever OpenCode's config does not deny. The default." },
      "no-auto": optionFlag(agent, "noAuto", "Refuse what would need approval, which ends the run."),
      pure: optionFlag(agent, "noPlugins", "Load no plugins."),
    },
    options: () => ({ planMode: true, allMessages: true, autoTitle: true }),
    check({ worker, session, resumeLast }) {
      if (worker.model || session || resumeLast) return;
      throw new DelegateError(
        "--model is required for a new run: pass provider/model, from `opencode models`",
      );
    },
    fields: (view) => ({
      ...commonFields("opencode", "opencodeVersion", view),
      agent: view.transcript.details.agent ?? null,
      variant: view.request.worker.effort ?? null,
      auto: !view.options.noAuto,
      cost: roundedCost(view),
    }),
    summary: (view) => ({ after: roundedCost(view) === null ? [] : [`cost: $${roundedCost(view)}`] }),
  };
}
