import { UserError } from "../system/errors.ts";
import { checkFlagValue } from "../system/flags.ts";
import { encode } from "../system/text.ts";
import type { Agent, AgentFlag, Settings } from "./types.ts";

/** Linux takes 128 KiB in one argument. */
const MAX_ARGUMENT_BYTES = 120 * 1024;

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
export function checkSupport(agent: Agent, settings: Settings & { brief?: string }): void {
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
  if (settings.access === "write" && agent.alwaysHasShell && !settings.relayFlags) {
    throw new UserError(
      `${agent.title} has no sandbox and cannot be held to the work tree: it needs full access (--full-access)`,
    );
  }
  if (agent.briefInArgument && encode(settings.brief ?? "").length > MAX_ARGUMENT_BYTES) {
    throw new UserError(
      `${agent.title} takes the brief as an argument, with a limit of 120 KiB: name files instead of pasting them`,
    );
  }
  agent.check?.(settings);
}
