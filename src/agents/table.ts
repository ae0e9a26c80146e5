import { agy } from "./agy/agent.ts";
import { aider } from "./aider.ts";
import { claude } from "./claude/agent.ts";
import { cline } from "./cline/agent.ts";
import { codex } from "./codex/agent.ts";
import { commandcode } from "./commandcode.ts";
import { copilot } from "./copilot/agent.ts";
import { cursor } from "./cursor/agent.ts";
import { devin } from "./devin.ts";
import { gemini } from "./gemini/agent.ts";
import { grok } from "./grok/agent.ts";
import { kimi } from "./kimi.ts";
import { omp } from "./omp.ts";
import { opencode } from "./opencode/agent.ts";
import { pi } from "./pi/agent.ts";
import { qoder } from "./qoder.ts";
import type { Agent } from "./types.ts";
import { vibe } from "./vibe.ts";
import { warp } from "./warp.ts";
import { zcode } from "./zcode.ts";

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
  agy,
  qoder,
  vibe,
  commandcode,
  warp,
  zcode,
};
