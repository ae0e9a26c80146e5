import { allAgents } from "../../../mod.ts";
import type { RelayProfile } from "../profile.ts";
import { agyProfile } from "./agy.ts";
import { aiderProfile } from "./aider.ts";
import { claudeProfile } from "./claude.ts";
import { clineProfile } from "./cline.ts";
import { codexProfile } from "./codex.ts";
import { commandcodeProfile } from "./commandcode.ts";
import { copilotProfile } from "./copilot.ts";
import { cursorProfile } from "./cursor.ts";
import { geminiProfile } from "./gemini.ts";
import { grokProfile } from "./grok.ts";
import { kimiProfile } from "./kimi.ts";
import { ompProfile } from "./omp.ts";
import { opencodeProfile } from "./opencode.ts";
import { piProfile } from "./pi.ts";
import { qoderProfile } from "./qoder.ts";
import { vibeProfile } from "./vibe.ts";
import { warpProfile } from "./warp.ts";
import { zcodeProfile } from "./zcode.ts";

const agents = await allAgents();

/** Every relay, by its CLI's key. Import this only on demand: it loads every agent. */
export const relayProfiles: Record<string, RelayProfile> = {
  claude: claudeProfile(agents.claude),
  codex: codexProfile(agents.codex),
  opencode: opencodeProfile(agents.opencode),
  gemini: geminiProfile(agents.gemini),
  copilot: copilotProfile(agents.copilot),
  cursor: cursorProfile(agents.cursor),
  grok: grokProfile(agents.grok),
  aider: aiderProfile(agents.aider),
  pi: piProfile(agents.pi),
  omp: ompProfile(agents.omp),
  cline: clineProfile(agents.cline),
  kimi: kimiProfile(agents.kimi),
  agy: agyProfile(agents.agy),
  qoder: qoderProfile(agents.qoder),
  vibe: vibeProfile(agents.vibe),
  commandcode: commandcodeProfile(agents.commandcode),
  warp: warpProfile(agents.warp),
  zcode: zcodeProfile(agents.zcode),
};
