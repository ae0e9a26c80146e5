import { findCli } from "../agents/installed.ts";
import { agents } from "../agents/table.ts";
import { UserError } from "../system/errors.ts";
import { findProgram } from "../system/files.ts";
import { quote } from "../system/text.ts";

/** Whether a program that can serve the skill is installed. Most take any agent. */
function isServed(skill: string): boolean {
  if (skill === "tmux-ai") return Boolean(findProgram("tmux"));
  const own = skill === "codex-orchestration" ? agents.codex : agents[skill.replace(/-delegate$/, "")];
  return (own ? [own] : Object.values(agents)).some(findCli);
}

/** What the user asked for, and what is there already. */
export interface Choice {
  named: string[];
  all: boolean;
  installed: string[];
  /** The skills whose folders are to be taken over, whoever wrote them. */
  found: string[];
}

/** The skills to write. Those already installed are among them, since all share one program. */
export function chooseSkills(known: string[], { named, all, installed, found }: Choice): string[] {
  if (all && named.length) throw new UserError("--all and skill names contradict each other: give one");
  const unknown = named.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw new UserError(`unknown skill ${quote(unknown)}: use one of ${known.join(", ")}`);
  }
  const asked = (skill: string): boolean => named.length ? named.includes(skill) : all || isServed(skill);
  // The relays that we replace import delegate-setup's scripts, and would crash on ours.
  const takenOver = (skill: string): boolean =>
    found.includes(skill) &&
    (!named.length || named.includes("delegate-setup") && skill.endsWith("-delegate"));
  const skills = known.filter((skill) => installed.includes(skill) || takenOver(skill) || asked(skill));
  if (skills.length) return skills;
  throw new UserError(
    `no agent CLI is on PATH (${
      Object.values(agents).map(({ binary }) => binary).join(", ")
    }): install one, name a skill, or pass --all`,
    3,
  );
}
