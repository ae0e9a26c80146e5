// The support table of docs/agents.md, written from the agents' own data.
import { flagFor } from "../src/agents/support.ts";
import { agents } from "../src/agents/table.ts";
import type { Agent } from "../src/agents/types.ts";
import { join } from "../src/system/path.ts";
import { checkout } from "./checkout.ts";

/** The page that holds the table. */
export const supportPage: string = join(checkout, "docs/agents.md");

const TABLE = /(?<=<!-- deno task generate writes this table -->\n<!-- deno-fmt-ignore -->\n)(\|.*\n)*/;

const COLUMNS: Record<string, (agent: Agent) => string> = {
  Key: ({ key }) => `\`${key}\``,
  CLI: ({ title, binary }) => `${title} (\`${binary}\`)`,
  "Read-only by": ({ support }) => support.readOnly ?? "refused",
  Sandbox: ({ support, alwaysHasShell }) =>
    support.sandbox ?? (alwaysHasShell ? "none: needs full access" : "none: file tools only"),
  Resume: (agent) =>
    flagFor(agent, "session") ? "yes" : flagFor(agent, "resume-last") ? "the last, by relay" : "no",
  Usage: ({ support }) => support.usage ?? "none",
  "Version run": ({ support }) => support.ranVersion ?? "never run against the real CLI",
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
