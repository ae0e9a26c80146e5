import { relaySkills } from "./skills/relay.ts";
import { scriptSkills } from "./skills/scripts.ts";
import { renderSkill, type SkillFiles } from "./skills/template.ts";

/** Every skill's text files, by their path relative to `skills/`. */
export function renderSkills(): SkillFiles {
  const skills = [
    renderSkill("codex-orchestration", "codex-orchestration"),
    renderSkill("delegate", "delegate"),
    ...relaySkills(),
    renderSkill("tmux-ai", "tmux-ai"),
    ...scriptSkills(),
    renderSkill("delegate-setup", "setup"),
  ];
  return new Map(skills.flatMap((skill) => [...skill]));
}
