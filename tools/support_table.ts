// The support table of docs/agents.md, written from the agents' own data.
import { agents } from "../src/agents/table.ts";
import type { Agent } from "../src/agents/types.ts";
import { flagFor } from "../src/doors/relay/profile.ts";
import { relayProfiles } from "../src/doors/relay/profiles/table.ts";
import { join } from "../src/system/path.ts";
import { checkout } from "./checkout.ts";

/** The page that holds the table. */
export const supportPage: string = join(checkout, "docs/agents.md");

const TABLE = /(?<=<!-- deno task generate writes this table -->\n<!-- deno-fmt-ignore -->\n)(\|.*\n)*/;

const COLUMNS: Record<string, (agent: Agent) => string> = {
  Key: ({ key }) => `\`${key}\``,
  CLI: ({ title, binary }) => `${title} (\`${binary}\`)`,
  "Read-only by": ({ capabilities: { readOnly, knownHosts } }) =>
    knownHosts ? "our sandbox" : readOnly ?? "refused",
  Sandbox({ rendersPolicy, capabilities: { sandbox, knownHosts, alwaysHasShell } }) {
    if (rendersPolicy) return sandbox!;
    if (knownHosts) return "ours";
    return `ours by relay; else ${sandbox ?? (alwaysHasShell ? "needs full access" : "file tools only")}`;
  },
  Resume({ key, capabilities }) {
    if (capabilities.session) return "yes";
    return key in relayProfiles && flagFor(relayProfiles[key], "resumeLast") ? "the last, by relay" : "no";
  },
  Usage: ({ capabilities }) => capabilities.usage ?? "none",
  "Version run": ({ testedVersion }) => testedVersion ?? "never run",
};

/** The page, with its table as the agents now stand. */
export function withSupportTable(page: string): string {
  if (!TABLE.test(page)) throw new Error(`${supportPage} has lost the comments that mark its table`);
  const rows = [
    Object.keys(COLUMNS),
    Object.keys(COLUMNS).map(() => "-"),
    ...Object.values(agents).map((agent) => Object.values(COLUMNS).map((cell) => cell(agent))),
  ];
  return page.replace(TABLE, () => rows.map((cells) => `| ${cells.join(" | ")} |\n`).join(""));
}
