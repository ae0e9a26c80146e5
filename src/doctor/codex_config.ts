import type { RawEvent } from "../agents/events.ts";
import { findCli } from "../agents/installed.ts";
import { usualAgents } from "../agents/load.ts";
import { objectsIn } from "../agents/shared/values.ts";
import { codexHome } from "../system/codex_home.ts";
import { bestEffort, catching, systemCode } from "../system/errors.ts";
import { readJson } from "../system/files.ts";
import { join } from "../system/path.ts";
import { parseJson, quote } from "../system/text.ts";
import type { Observation } from "./observation.ts";
import type { Prober } from "./prober.ts";

/** The models that a subagent may be given: those that Codex last fetched, and those that it came with. */
async function knownModels(prober: Prober, program: string, config: RawEvent): Promise<RawEvent[]> {
  if (config.model_catalog_json) return [];
  const env = prober.scratchHome(usualAgents.codex.homeVariable).own;
  const { stdout } = await prober.ask({ path: program }, ["debug", "models", "--bundled"], env);
  const fetched = bestEffort(() => readJson(join(codexHome(prober.context), "models_cache.json")));
  const catalogs = [fetched, parseJson(stdout)];
  return catalogs.flatMap((catalog) => objectsIn(catalog?.models));
}

/** A default that is safe to paste. With one that Codex does not know, every spawn fails. */
function suggestModel(
  { model, model_provider = "openai" }: RawEvent,
  known: RawEvent[],
): string | undefined {
  if (!known.length) return model ?? "MODEL";
  if (known.some(({ slug }) => slug === model)) return model;
  // Another provider's model can only be inherited.
  if (model && model_provider !== "openai") return undefined;
  return known.find(({ visibility }) => visibility === "list")?.slug;
}

function switchedOff(path: string, { agents, features }: RawEvent): Observation[] {
  const finding = (table: string, key: string, message: string): Observation => ({
    id: `codex.${table}.${key}`,
    level: "advice",
    message,
    fix: `In the [${table}] table of ${path}, change ${key} to:`,
    lines: [`${key} = true`],
  });
  // Forcing V2 on overrules both switches.
  if (features?.multi_agent_v2 === true || features?.multi_agent_v2?.enabled === true) return [];
  return [
    ...agents?.enabled === false ? [finding("agents", "enabled", "Codex's subagents are turned off.")] : [],
    ...features?.multi_agent === false
      ? [finding("features", "multi_agent", "Codex's subagents are turned off for its older models.")]
      : [],
  ];
}

function missingDefaults(path: string, config: RawEvent, known: RawEvent[]): Observation[] {
  const { agents } = config;
  const missing = Object.entries({
    default_subagent_model: suggestModel(config, known),
    default_subagent_reasoning_effort: "medium",
  }).filter(([key, value]) => value && !agents?.[key]);
  if (!missing.length) return [];
  const keys = missing.map(([key]) => key);
  const choice = keys.includes("default_subagent_model") ? " (/model in Codex lists cheaper models)" : "";
  return [{
    id: "codex.subagent_defaults",
    level: "advice",
    message: `Codex has no ${keys.join(" or ")}, so its subagents inherit the main session's.`,
    // A second [agents] header would make the file invalid.
    fix: `Add this to ${agents ? "the [agents] table" : "the end"} of ${path}${choice}:`,
    lines: [
      ...agents ? [] : ["[agents]"],
      ...missing.map(([key, value]) => `${key} = ${JSON.stringify(value)}`),
    ],
  }];
}

function unknownDefault(path: string, { agents }: RawEvent, known: RawEvent[]): Observation[] {
  const model = agents?.default_subagent_model;
  return !model || !known.length || known.some(({ slug }) => slug === model) ? [] : [{
    id: "codex.subagent_model",
    level: "advice",
    message: `Codex does not list ${quote(String(model))}, and refuses to spawn a subagent on such a model.`,
    fix: `Remove default_subagent_model from ${path}, or name one that /model in Codex lists.`,
  }];
}

/** What in the user's `config.toml` keeps Codex from starting, or from using subagents well. */
export async function checkCodexConfig(prober: Prober): Promise<Observation[]> {
  const program = findCli(usualAgents.codex, prober.context.env);
  if (!program) return [];
  const path = join(codexHome(prober.context), "config.toml");
  const { loadToml } = await import("../system/toml.ts");
  const { content: config, fault } =
    catching((error) => systemCode(error) === "EACCES", () => loadToml(path)) ??
      { fault: "is in a directory that you may not read" };
  if (!config) {
    const message = `Codex cannot start, because ${path} ${fault}.`;
    return [{ id: "codex.config", level: "problem", message, fix: "Correct the file, or move it away." }];
  }
  const known = await knownModels(prober, program, config);
  return [switchedOff, missingDefaults, unknownDefault].flatMap((check) => check(path, config, known));
}
