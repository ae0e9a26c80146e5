import { renderSkill, type SkillFiles } from "./template.ts";

/** The skill for a Codex that follows skills written for Claude Code. */
export function codexOrchestrationSkills(): SkillFiles[] {
  return [renderSkill("codex-orchestration", "codex-orchestration")];
}
