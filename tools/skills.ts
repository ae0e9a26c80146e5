import { codexOrchestrationSkills } from "./skills/codex_orchestration.ts";
import { delegateSkills } from "./skills/delegate.ts";
import { paneSkills } from "./skills/panes.ts";
import { relaySkills } from "./skills/relay.ts";
import { scriptSkills } from "./skills/scripts.ts";
import { renderSkill, type SkillFiles } from "./skills/template.ts";

/** Each family renders its skills from a folder under `skills/_source`. */
const families: (() => SkillFiles[])[] = [
  codexOrchestrationSkills,
  delegateSkills,
  relaySkills,
  paneSkills,
  scriptSkills,
  () => [renderSkill("delegate-setup", "setup")],
];

/** Every skill's text files, by their path relative to `skills/`. */
export function renderSkills(): SkillFiles {
  return new Map(families.flatMap((family) => family()).flatMap((skill) => [...skill]));
}
