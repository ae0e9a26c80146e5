import type { CliState, Diagnosis, Observation, SkillsState, ToolState } from "../../../mod.ts";
import { hanging, labelled } from "../../../system/layout.ts";
import { printable } from "../../../system/text.ts";

type Row = [label: string, text: string];

function program({ path, version }: Pick<ToolState, "path" | "version">): string {
  return path ? `${version ?? "version unknown"}  ${path}` : "not installed";
}

function login({ login, credential, overridden }: CliState): string {
  if (login !== "logged_in") return login === "logged_out" ? "not logged in" : "login unknown";
  return `uses ${credential}${overridden.length ? `, not ${overridden.join(" or ")}` : ""}`;
}

function skillsRow({ root, global, skills, status, edited }: SkillsState): Row {
  const count = skills.length ? `${skills.length} installed, ` : "";
  const verdict = status === "unknown" ? "not compared (this copy of Delegate carries no skills)" : status;
  return [
    global ? "global" : "here",
    `${count}${verdict}${edited.length ? ", with your edits" : ""}  ${root}`,
  ];
}

function finding({ level, message, fix, lines = [] }: Observation): string {
  const [lead, indent] = [level === "problem" ? "Problem  " : "Advice   ", " ".repeat(9)];
  const toCopy = lines.map((line) => `${indent}  ${printable(line)}\n`);
  return `\n${hanging(lead, message)}${hanging(indent, fix)}${toCopy.join("")}`;
}

/** A diagnosis for a person, with problems before advice. The CLIs that are missing share one row. */
export function describeDiagnosis({ agents, tools, view, skills, mcp, findings }: Diagnosis): string {
  const absent = agents.filter(({ path }) => !path).map(({ agent }) => agent);
  const cliRows = agents.filter(({ path }) => path)
    .flatMap((cli): Row[] => [[cli.agent, program(cli)], ["", login(cli)]]);
  if (absent.length) cliRows.push(["absent", absent.join(", ")]);
  const section = (title: string, rows: Row[]): string =>
    `${title}\n${labelled(rows.map(([label, text]) => [label.padEnd(7), text]), "  ")}`;
  const problems = findings.filter(({ level }) => level === "problem");
  return [
    section("Agent CLIs", cliRows),
    section("Programs", tools.map((tool) => [tool.name, program(tool)])),
    section("Workers", [[
      "edit",
      view === "private" ? "a private view of the checkout" : "the checkout, in place",
    ]]),
    section("Skills", skills.map(skillsRow)),
    ...mcp.length
      ? [section("MCP server", mcp.map(({ caller, root }) => [caller, `registered in ${root}`]))]
      : [],
    ...[...problems, ...findings.filter(({ level }) => level === "advice")].map(finding),
    `\n${problems.length || "No"} problem${problems.length === 1 ? "" : "s"} found.\n`,
  ].join("");
}
