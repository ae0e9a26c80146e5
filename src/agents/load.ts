import { UserError } from "../system/errors.ts";
import { quote } from "../system/text.ts";
import { claude } from "./claude/agent.ts";
import { codex } from "./codex/agent.ts";
import type { Agent, RelayAgent } from "./types.ts";

/** The CLIs that most runs use. They lead the table. */
export const usualAgents: Record<string, Agent> = { claude, codex };

/** The whole table, which takes a tenth of a short run's time to load. */
export async function allAgents(): Promise<Record<string, Agent>> {
  return (await import("./table.ts")).agents;
}

/** As much of the table as it takes to look up `keys`. */
export async function agentsWith(...keys: (string | undefined)[]): Promise<Record<string, Agent>> {
  const areUsual = keys.every((key) => key === undefined || Object.hasOwn(usualAgents, key));
  return areUsual ? usualAgents : await allAgents();
}

/** The agents that have a relay. */
export function withRelay(among: Record<string, Agent>): Record<string, RelayAgent> {
  return Object.fromEntries(
    Object.entries(among).filter((entry): entry is [string, RelayAgent] => entry[1].relay !== undefined),
  );
}

/** The agent that a user named; `label` says where, for the error. */
export function agentNamed<A extends Agent>(among: Record<string, A>, key: string, label: string): A {
  if (Object.hasOwn(among, key)) return among[key];
  throw new UserError(`unknown ${label} ${quote(key)}: use one of ${Object.keys(among).join(", ")}`);
}
