import { agy } from "./agy/agent.ts";
import { aider } from "./aider.ts";
import { cline } from "./cline.ts";
import { commandcode } from "./commandcode.ts";
import { copilot } from "./copilot.ts";
import { cursor } from "./cursor.ts";
import { devin } from "./devin.ts";
import { gemini } from "./gemini/agent.ts";
import { grok } from "./grok/agent.ts";
import { kimi } from "./kimi.ts";
import { usualAgents, withRelay } from "./load.ts";
import { omp } from "./omp.ts";
import { opencode } from "./opencode/agent.ts";
import { pi } from "./pi/agent.ts";
import { qoder } from "./qoder.ts";
import type { Agent, RelayAgent } from "./types.ts";
import { vibe } from "./vibe.ts";
import { warp } from "./warp.ts";
import { zcode } from "./zcode.ts";

/** Every CLI, by key, in the order in which one is chosen by default. */
export const agents: Record<string, Agent> = {
  ...usualAgents,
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
  agy,
  qoder,
  vibe,
  commandcode,
  warp,
  zcode,
};

/** The CLIs that have a relay. */
export const relayAgents: Record<string, RelayAgent> = withRelay(agents);

export { agentNamed } from "./load.ts";
