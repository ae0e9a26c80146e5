import { DelegateError } from "../system/errors.ts";
import { quote } from "../system/text.ts";
import { claude } from "./claude/agent.ts";
import { codex } from "./codex/agent.ts";
import type { Agent } from "./types.ts";

/** The CLIs that most runs use, which are found without loading the table. */
export const usualAgents: Record<string, Agent> = { claude, codex };

/** The whole table, which takes a tenth of a short run's time to load. */
export async function allAgents(): Promise<Record<string, Agent>> {
  return (await import("./table.ts")).agents;
}

/** Whether there is an agent with this key. */
export async function isAgentKey(key: string): Promise<boolean> {
  return Object.hasOwn(usualAgents, key) || Object.hasOwn(await allAgents(), key);
}

/** The agent that a user named; `label` says where, for the error. */
export async function findAgent(key: string, label: string): Promise<Agent> {
  const agents = Object.hasOwn(usualAgents, key) ? usualAgents : await allAgents();
  if (Object.hasOwn(agents, key)) return agents[key];
  throw new DelegateError(`unknown ${label} ${quote(key)}: use one of ${Object.keys(agents).join(", ")}`);
}
