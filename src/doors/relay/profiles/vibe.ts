import type { Agent } from "../../../mod.ts";
import { commonFields } from "../fields.ts";
import {
  fullAccessFlag,
  maxBudgetFlag,
  maxTurnsFlag,
  optionFlag,
  readOnlyFlag,
  resumeFlags,
} from "../flags.ts";
import type { RelayProfile } from "../profile.ts";

export function vibeProfile(agent: Agent): RelayProfile {
  return {
    agent,
    flags: {
      "max-turns": maxTurnsFlag,
      "max-price": maxBudgetFlag,
      "max-tokens": optionFlag(agent, "maxTokens", "Stop once this many tokens are used.", "N"),
      ...resumeFlags(agent),
      "plan-only": readOnlyFlag,
      "full-access": fullAccessFlag("Approve every tool call"),
      trust: optionFlag(
        agent,
        "trustProject",
        "Load this project's own config, hooks and tools, though the user has not trusted it.",
      ),
      "enabled-tools": optionFlag(
        agent,
        "enabledTools",
        "Give the worker only these tools. Repeatable.",
        "TOOL",
      ),
      "disabled-tools": optionFlag(
        agent,
        "disabledTools",
        "Keep this tool from the worker. Repeatable.",
        "TOOL",
      ),
    },
    timeout: "30m",
    fields: (view) => ({
      ...commonFields("vibe", "vibeVersion", view),
      agent: view.transcript.details.agent ?? null,
      maxTurns: view.request.maxTurns ?? null,
      maxPrice: view.request.maxBudgetUsd ?? null,
      maxTokens: Number(view.options.maxTokens) || null,
    }),
  };
}
