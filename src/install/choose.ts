import { findCli } from "../agents/installed.ts";
import { allAgents } from "../agents/load.ts";
import type { Agent } from "../agents/types.ts";
import type { Env } from "../system/context.ts";
import { DelegateError } from "../system/errors.ts";
import { findProgram } from "../system/programs.ts";
import { quote } from "../system/text.ts";

const SERVED_BY: Record<string, string> = {
  "codex-orchestration": "codex",
  "delegate-imagegen": "codex",
  "delegate-x-research": "grok",
};

/** Whether a program that can serve the skill is installed. Most take any agent. */
function isServed(skill: string, agents: Record<string, Agent>, env: Env): boolean {
  if (skill === "tmux-ai") return Boolean(findProgram("tmux", env));
  const own = agents[SERVED_BY[skill] ?? skill.replace(/-delegate$/, "")];
  return (own ? [own] : Object.values(agents)).some((agent) => findCli(agent, env));
}

/** What the user asked for, and what is there already. */
export interface Selection {
  named: string[];
  all: boolean;
  installed: string[];
  /** The skills whose folders are to be taken over, whoever wrote them. */
  found: string[];
}

/** The skills to write. Those already installed are among them, since all share one program. */
export async function chooseSkills(
  known: string[],
  { named, all, installed, found }: Selection,
  env: Env,
): Promise<string[]> {
  if (all && named.length) throw new DelegateError("--all and skill names contradict each other: give one");
  const unknown = named.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw new DelegateError(`unknown skill ${quote(unknown)}: use one of ${known.join(", ")}`);
  }
  const agents = await allAgents();
  const asked = (skill: string): boolean =>
    named.length ? named.includes(skill) : all || isServed(skill, agents, env);
  // The relays that we replace import delegate-setup's scripts, and would crash on ours.
  const takenOver = (skill: string): boolean =>
    found.includes(skill) &&
    (!named.length || named.includes("delegate-setup") && skill.endsWith("-delegate"));
  const skills = known.filter((skill) => installed.includes(skill) || takenOver(skill) || asked(skill));
  if (skills.length) return skills;
  throw new DelegateError(
    `no agent CLI is on PATH (${
      Object.values(agents).map(({ binary }) => binary).join(", ")
    }): install one, name a skill, or pass --all`,
    "missing_program",
  );
}
