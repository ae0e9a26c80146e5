import { relayAgents } from "../../src/agents/table.ts";
import type { Agent } from "../../src/agents/types.ts";
import { commonFlags } from "../../src/doors/relay/flags.ts";
import type { FlagTable } from "../../src/system/flags.ts";
import { readSections, renderSkill, type SkillFiles } from "./template.ts";

function flagTable(flags: FlagTable): string {
  const rows = Object.entries(flags).map(([name, { value, help }]) =>
    [`\`--${name}${value ? ` ${value}` : ""}\``, help].map((cell) => cell.replaceAll("|", "\\|")).join(" | ")
  );
  return ["| Flag | Meaning |", "|-|-|", ...rows.map((row) => `| ${row} |`)].join("\n");
}

function relaySkill({ key, title, binary, flags }: Agent): SkillFiles {
  return renderSkill(`${key}-delegate`, "relay", {
    key,
    title,
    binary,
    flagTable: flagTable({ ...commonFlags, ...flags }),
    ...readSections("relay-notes/defaults.md"),
    ...readSections(`relay-notes/${key}.md`),
  });
}

/** A `<key>-delegate` skill for each CLI: the shared text, the agent's own data, and its notes. */
export function relaySkills(): SkillFiles[] {
  return Object.values(relayAgents).map(relaySkill);
}
