import { allAgents } from "../../../mod.ts";
import { allowFlags, fullAccessFlag } from "../flags.ts";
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

/** A CLI that runs in our sandbox gets the flags that widen it, and one that lifts it unless it has its own. */
function enclosed(profile: RelayProfile): RelayProfile {
  const canLift = Object.values(profile.flags)
    .some(({ access = {} }) => access === "full" || Object.values(access).includes("full"));
  const flags = {
    ...profile.flags,
    ...allowFlags,
    ...(!canLift && { "full-access": fullAccessFlag("No sandbox") }),
  };
  return { ...profile, flags };
}

/** Every relay, by its CLI's key. Import this only on demand: it loads every agent. */
export const relayProfiles: Record<string, RelayProfile> = {
  claude: claudeProfile(agents.claude),
  codex: codexProfile(agents.codex),
  opencode: enclosed(opencodeProfile(agents.opencode)),
  gemini: enclosed(geminiProfile(agents.gemini)),
  copilot: enclosed(copilotProfile(agents.copilot)),
  cursor: enclosed(cursorProfile(agents.cursor)),
  grok: enclosed(grokProfile(agents.grok)),
  aider: enclosed(aiderProfile(agents.aider)),
  pi: enclosed(piProfile(agents.pi)),
  omp: enclosed(ompProfile(agents.omp)),
  cline: enclosed(clineProfile(agents.cline)),
  kimi: enclosed(kimiProfile(agents.kimi)),
  agy: enclosed(agyProfile(agents.agy)),
  qoder: enclosed(qoderProfile(agents.qoder)),
  vibe: enclosed(vibeProfile(agents.vibe)),
  commandcode: enclosed(commandcodeProfile(agents.commandcode)),
  warp: enclosed(warpProfile(agents.warp)),
  zcode: enclosed(zcodeProfile(agents.zcode)),
};
