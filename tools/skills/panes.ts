import { renderSkill, type SkillFiles } from "./template.ts";

/** The skill for workers in tmux panes. */
export function paneSkills(): SkillFiles[] {
  return [renderSkill("tmux-ai", "tmux-ai")];
}
