import { allAgents } from "../agents/load.ts";
import type { Context } from "../system/context.ts";
import { checkCli, type CliState } from "./clis.ts";
import { checkCodexConfig } from "./codex_config.ts";
import { checkServers, type ServerState } from "./mcp.ts";
import type { Observation } from "./observation.ts";
import { openProber, type ProbeOptions } from "./prober.ts";
import { checkSkills, type SkillsState } from "./skills.ts";
import { checkCallerSandbox, checkTools, type ToolState } from "./tools.ts";
import { checkView, type ViewState } from "./view.ts";

/** All that `doctor` saw. `ok` means that no finding is a problem. */
export interface Diagnosis {
  ok: boolean;
  agents: CliState[];
  tools: ToolState[];
  view: ViewState;
  skills: SkillsState[];
  mcp: ServerState[];
  findings: Observation[];
}

function checkAnyCli(clis: CliState[]): Observation[] {
  return clis.some(({ path }) => path) ? [] : [{
    id: "agents.none",
    level: "problem",
    message: "No agent CLI is on PATH, so there is nobody to delegate to.",
    fix: "Install one, for example either of these:",
    lines: clis.slice(0, 2).map(({ install }) => install),
  }];
}

/** Checks this machine, the caller's repository and the home directory, all at once. */
export async function diagnose(options: ProbeOptions, context: Context): Promise<Diagnosis> {
  const agents = await allAgents();
  await using prober = openProber(options, context);
  const [clis, tools, codexFindings, skills, view, servers] = await Promise.all([
    Promise.all(Object.values(agents).map((agent) => checkCli(prober, agent))),
    checkTools(prober),
    checkCodexConfig(prober),
    checkSkills(context),
    checkView(prober),
    checkServers(prober),
  ]);
  const cliStates = clis.map(({ state }) => state);
  const findings = [
    ...checkAnyCli(cliStates),
    ...checkCallerSandbox(context.env),
    ...[...clis, ...tools, view, ...skills, ...servers].flatMap(({ findings }) => findings)
      .filter(({ id }) => id !== "skills.none" || !servers.length),
    ...codexFindings,
  ];
  return {
    ok: findings.every(({ level }) => level !== "problem"),
    agents: cliStates,
    tools: tools.map(({ state }) => state),
    view: view.state,
    skills: skills.map(({ state }) => state),
    mcp: servers.map(({ state }) => state),
    findings,
  };
}
