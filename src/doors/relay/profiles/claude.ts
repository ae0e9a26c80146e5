import type { Agent } from "../../../mod.ts";
import { join } from "../../../system/path.ts";
import { commonFields } from "../fields.ts";
import {
  allowFlags,
  effortFlag,
  fullAccessFlag,
  maxBudgetFlag,
  maxTurnsFlag,
  modelFlag,
  optionFlag,
  readOnlyFlag,
  resumeFlags,
} from "../flags.ts";
import type { RelayProfile } from "../profile.ts";

export function claudeProfile(agent: Agent): RelayProfile {
  return {
    agent,
    flags: {
      model: modelFlag(agent),
      effort: effortFlag(agent),
      "max-turns": maxTurnsFlag,
      "max-budget-usd": maxBudgetFlag,
      autocompact: optionFlag(
        agent,
        "autocompact",
        "When to compact the context: auto, or a token count such as 400k.",
        "SIZE",
      ),
      ...resumeFlags(agent),
      "read-only": readOnlyFlag,
      "dangerously-skip-permissions": fullAccessFlag("Let file tools write anywhere"),
      ...allowFlags,
    },
    options: () => ({ planMode: true, requireSandbox: true, searchTools: true, noMcp: true }),
    versionProbe: "optional",
    alwaysFinal: true,
    fields(view) {
      const { request, options, transcript: { details, turns, usage }, outDir } = view;
      return {
        ...commonFields("claude", "claudeVersion", view),
        effort: request.worker.effort ?? null,
        timeout: request.timeout ?? null,
        maxTurns: request.maxTurns ?? null,
        maxBudgetUsd: request.maxBudgetUsd ?? null,
        autocompact: options.autocompact ?? null,
        dangerouslySkipPermissions: request.access === "full",
        toolSurface: details.tools ?? null,
        shellSandbox: details.shellSandbox ?? null,
        permissionMode: details.permissionMode ?? null,
        resultSubtype: details.result?.subtype ?? null,
        usage: details.result?.usage ?? null,
        numTurns: turns ?? null,
        totalCostUsd: usage?.costUsd ?? null,
        settingsPath: join(outDir, "profile.json"),
      };
    },
    summary({ request, transcript: { details, turns, usage } }) {
      const { subtype, usage: lastTurn } = details.result ?? {};
      const input = Number.isFinite(lastTurn?.input_tokens) ? lastTurn.input_tokens : "?";
      return {
        before: [
          `permission mode: ${details.permissionMode}  ·  shell sandbox: ${details.shellSandbox}`,
          ...request.access === "full"
            ? ["warning: permission checks were bypassed; file tools could write anywhere"]
            : [],
        ],
        after: [
          ["result subtype: ", subtype],
          ["turns: ", turns],
          ["cost: $", usage?.costUsd && Number(usage.costUsd.toFixed(6))],
          ["tokens: ", lastTurn && `in ${input}, out ${usage?.outputTokens ?? "?"}`],
        ].flatMap(([label, value]) => value === undefined || value === null ? [] : [`${label}${value}`]),
      };
    },
  };
}
