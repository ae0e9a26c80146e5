// Whether each calling agent has our MCP server, and can start it.
import { usualAgents } from "../agents/load.ts";
import { CALLERS, installedCallers, isOurs } from "../install/register.ts";
import type { Site } from "../install/site.ts";
import { isDelegateError } from "../system/errors.ts";
import { findProgram } from "../system/programs.ts";
import { quote } from "../system/text.ts";
import type { Checked, Observation } from "./observation.ts";
import type { Prober } from "./prober.ts";
import { sitesOf } from "./skills.ts";

/** One registration of the server. */
export interface ServerState extends Site {
  caller: string;
  command: string;
  /** Whether that command knows `mcp`. */
  starts: boolean;
}

async function checkEntry(prober: Prober, caller: string, site: Site): Promise<Checked<ServerState>[]> {
  const { context } = prober;
  const unlessDamaged = (error: unknown): undefined => {
    if (!isDelegateError(error)) throw error;
  };
  const entry = await CALLERS[caller].entry(site, context).catch(unlessDamaged);
  if (!isOurs(entry)) return [];
  const path = findProgram(entry.command, context.env);
  // A project's entry comes with the repository, and so is never run.
  const isTried = path && (site.global || entry.command === "delegate" && entry.args.length === 1);
  const starts = isTried ? !(await prober.ask({ path }, [...entry.args, "--help"])).error : Boolean(path);
  const obstacle = await CALLERS[caller].obstacle?.(site, context).catch(unlessDamaged);
  const findings: Observation[] = !starts
    ? [{
      id: `mcp.${caller}`,
      level: "problem",
      message: `${usualAgents[caller].title} cannot start the MCP server ${quote(entry.command)}.`,
      fix: "Register it again:",
      lines: [`delegate install --mcp${site.global ? " --global" : ""}`],
    }]
    : obstacle
    ? [{
      id: `mcp.${caller}.unread`,
      level: "advice",
      message: "The MCP server is registered, but not in use.",
      fix: `${obstacle}.`,
    }]
    : [];
  return [{ state: { ...site, caller, command: entry.command, starts }, findings }];
}

/** Every registration with an installed caller, in the project and for the user. */
export async function checkServers(prober: Prober): Promise<Checked<ServerState>[]> {
  const { context } = prober;
  const checks = installedCallers(context).flatMap((caller) =>
    sitesOf(context).map((site) => checkEntry(prober, caller, site))
  );
  return (await Promise.all(checks)).flat();
}
