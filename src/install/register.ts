// Tells the agents that call Delegate of its MCP server, and of its skill's command.
import { findCli } from "../agents/installed.ts";
import { usualAgents } from "../agents/load.ts";
import type { Context } from "../system/context.ts";
import { DelegateError } from "../system/errors.ts";
import { isInside, isWindows } from "../system/path.ts";
import { findProgram } from "../system/programs.ts";
import { delegateArgv, selfForm } from "../system/self.ts";
import { allowSkill, claudeConfig, disallowSkill } from "./callers/claude.ts";
import { codexConfig } from "./callers/codex.ts";
import { writeChanges } from "./callers/files.ts";
import type { CallerConfig, FileChange, ServerEntry } from "./callers/types.ts";
import { loginVariables } from "./callers/variables.ts";
import { findSite, type SiteOptions } from "./site.ts";

/** The callers, by their agent's key. */
export const CALLERS: Record<string, CallerConfig> = { claude: claudeConfig, codex: codexConfig };

/** What to register, and where. */
export interface RegisterOptions extends SiteOptions {
  mcp?: boolean;
  /** Let Claude Code run the skill's commands unasked. */
  allow?: boolean;
  /** Replace another server of our name. */
  force?: boolean;
}

/** The callers' files that were changed. */
export interface Registration {
  changed: string[];
  warnings: string[];
}

/** Whether an entry under our name starts our server. */
export function isOurs(entry: Partial<ServerEntry> | undefined): entry is ServerEntry {
  return Array.isArray(entry?.args) && entry.args.at(-1) === "mcp" &&
    /delegate/i.test(`${entry.command} ${entry.args}`);
}

/** By its bare name where that finds this copy, so that the entry serves a whole team. On Windows that is a `.cmd`, which callers cannot start. */
function serverFor(script: string, { env }: Context): ServerEntry {
  const found = findProgram("delegate", env);
  const isOnPath = found && Deno.realPathSync(found) === Deno.realPathSync(script);
  const [command, ...args] = selfForm() === "source" || isWindows
    ? delegateArgv()
    : isOnPath
    ? ["delegate"]
    : [script];
  return { command, args: [...args, "mcp"] };
}

/** The keys of the callers that are installed. */
export function installedCallers({ env }: Context): string[] {
  return Object.keys(CALLERS).filter((key) => findCli(usualAgents[key], env));
}

/** Registers with each installed caller. If one's config cannot be edited, nothing is written. */
export async function register(
  options: RegisterOptions,
  context: Context & { script: string },
): Promise<Registration> {
  const site = findSite(options, context);
  const keys = options.mcp ? installedCallers(context) : [];
  if (options.mcp && !keys.length) {
    throw new DelegateError(
      "neither claude nor codex is on PATH: give your agent `delegate mcp` as a stdio server",
      "missing_program",
    );
  }
  const [server, variables] = [
    serverFor(context.script, context),
    keys.length ? await loginVariables(context) : [],
  ];
  const changes: FileChange[] = [];
  const warnings = keys.length && !site.global && isInside(site.root, context.script)
    ? [
      "this copy of Delegate lies in the project, where a sandboxed agent could change the server: install it globally",
    ]
    : [];
  for (const key of keys) {
    const old = await CALLERS[key].entry(site, context);
    if (old && !isOurs(old) && !options.force) {
      throw new DelegateError(
        `${usualAgents[key].title} has another server named delegate: --force replaces its command`,
        "conflict",
      );
    }
    changes.push(...await CALLERS[key].register(site, server, variables, context));
    warnings.push(...[await CALLERS[key].obstacle?.(site, context) ?? []].flat());
  }
  const changed = writeChanges(changes, site);
  if (options.allow) changed.push(...writeChanges([await allowSkill(site, context)], site));
  return { changed: [...new Set(changed)], warnings };
}

/** Takes back what `register` wrote. */
export async function unregister(options: RegisterOptions, context: Context): Promise<Registration> {
  const site = findSite(options, context);
  const { changed, warnings }: Registration = { changed: [], warnings: [] };
  const steps = [
    ...Object.values(options.mcp ? CALLERS : {}).map((caller) => async () =>
      isOurs(await caller.entry(site, context)) ? await caller.unregister(site, context) : []
    ),
    ...options.allow ? [async () => [await disallowSkill(site, context)]] : [],
  ];
  for (const step of steps) {
    try {
      changed.push(...writeChanges(await step(), site));
    } catch (error) {
      // A damaged config of one caller's must not keep the rest in place.
      if (!(error instanceof DelegateError)) throw error;
      warnings.push(error.message);
    }
  }
  return { changed: [...new Set(changed)], warnings };
}
