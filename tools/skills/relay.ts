import { commonFlags } from "../../src/doors/relay/flags.ts";
import type { RelayProfile } from "../../src/doors/relay/profile.ts";
import { relayProfiles } from "../../src/doors/relay/profiles/table.ts";
import type { FlagTable } from "../../src/system/flags.ts";
import { readSections, renderSkill, type SkillFiles } from "./template.ts";

function flagTable(flags: FlagTable): string {
  const rows = Object.entries(flags).map(([name, { value, help }]) =>
    [`\`--${name}${value ? ` ${value}` : ""}\``, help].map((cell) => cell.replaceAll("|", "\\|")).join(" | ")
  );
  return ["| Flag | Meaning |", "|-|-|", ...rows.map((row) => `| ${row} |`)].join("\n");
}

function relaySkill({ agent: { key, title, binary }, flags }: RelayProfile): SkillFiles {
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
  return Object.values(relayProfiles).map(relaySkill);
}
