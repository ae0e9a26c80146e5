import { UserError } from "../system/errors.ts";
import { quote } from "../system/text.ts";
import { aider } from "./aider.ts";
import { claude } from "./claude.ts";
import { cline } from "./cline.ts";
import { codex } from "./codex.ts";
import { copilot } from "./copilot.ts";
import { cursor } from "./cursor.ts";
import { devin } from "./devin.ts";
import { gemini } from "./gemini.ts";
import { grok } from "./grok.ts";
import { kimi } from "./kimi.ts";
import { omp } from "./omp.ts";
import { opencode } from "./opencode.ts";
import { pi } from "./pi.ts";
import type { Agent, RelayAgent } from "./types.ts";

/** Every CLI, by key, in the order in which one is chosen by default. */
export const agents: Record<string, Agent> = {
  claude,
  codex,
  opencode,
  gemini,
  copilot,
  cursor,
  devin,
  grok,
  aider,
  pi,
  omp,
  cline,
  kimi,
};

/** The CLIs that have a relay. */
export const relayAgents: Record<string, RelayAgent> = Object.fromEntries(
  Object.entries(agents).filter((entry): entry is [string, RelayAgent] => entry[1].relay !== undefined),
);

/** The agent that a user named; `label` says where, for the error. */
export function agentNamed<A extends Agent>(among: Record<string, A>, key: string, label: string): A {
  if (Object.hasOwn(among, key)) return among[key];
  throw new UserError(`unknown ${label} ${quote(key)}: use one of ${Object.keys(among).join(", ")}`);
}
