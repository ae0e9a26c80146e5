import { UserError } from "../system/errors.ts";
import { checkFlagValue } from "../system/flags.ts";
import type { Agent, AgentFlag, Settings } from "./types.ts";

/** The CLI's flag for a common setting, under whatever name it has there. */
export function flagFor(agent: Agent, name: string): AgentFlag | undefined {
  return agent.flags[name] ?? Object.values(agent.flags).find(({ means }) => means === name);
}

/** Whether the CLI has a mode in which it only reads. */
export function canRead(agent: Agent): boolean {
  return Object.values(agent.flags).some(({ access = {} }) =>
    access === "read" || Object.values(access).includes("read")
  );
}

/** Refuses settings that the CLI cannot honour: a task never runs without something that was asked for. */
export function checkSupport(agent: Agent, settings: Settings): void {
  const asked = {
    model: settings.model,
    effort: settings.effort,
    session: settings.session,
    "max-turns": settings.maxTurns,
    "max-budget-usd": settings.maxBudgetUsd,
  };
  for (const [name, value] of Object.entries(asked)) {
    if (value === undefined) continue;
    const flag = flagFor(agent, name);
    if (!flag) throw new UserError(`${agent.title} has no ${name} setting: drop it, or choose another CLI`);
    if (typeof value === "string") checkFlagValue(`${agent.key} ${name}`, flag, value);
  }
  if (settings.access === "read" && !canRead(agent)) {
    throw new UserError(`${agent.title} has no read-only mode: choose another CLI for this task`);
  }
  agent.check?.(settings);
}
