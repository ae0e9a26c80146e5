import { UserError } from "../system/errors.ts";
import { quote } from "../system/text.ts";
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import type { Agent } from "./types.ts";

/** Every CLI, by key, in the order in which one is chosen by default. */
export const agents: Record<string, Agent> = { claude, codex };

/** The agent that a user named; `label` says where, for the error. */
export function agentNamed(key: string, label: string): Agent {
  if (Object.hasOwn(agents, key)) return agents[key];
  throw new UserError(`unknown ${label} ${quote(key)}: use one of ${Object.keys(agents).join(", ")}`);
}
