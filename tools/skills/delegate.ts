import { renderSkill, type SkillFiles } from "./template.ts";

/** The skill for the `delegate` command itself. */
export function delegateSkills(): SkillFiles[] {
  return [renderSkill("delegate", "delegate")];
}
