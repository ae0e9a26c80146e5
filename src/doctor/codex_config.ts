import { objectsIn } from "../agents/common.ts";
import { codex } from "../agents/codex.ts";
import type { WorkerEvent } from "../agents/types.ts";
import { codexHome } from "../system/codex_home.ts";
import { attempt } from "../system/errors.ts";
import { findProgram } from "../system/files.ts";
import { join } from "../system/path.ts";
import type { Finding } from "./finding.ts";
import type { Prober } from "./prober.ts";
import { loadToml } from "./toml.ts";

/** The model that Codex runs: the user's choice, else the first that this version of it lists. */
async function currentModel(prober: Prober, program: string, config: WorkerEvent): Promise<string> {
  if (typeof config.model === "string") return config.model;
  const env = prober.elsewhere(codex.homeVariable).own;
  const { stdout } = await prober.ask(program, ["debug", "models", "--bundled"], env);
  const models = objectsIn(attempt(() => JSON.parse(stdout).models));
  return models.find(({ visibility }) => visibility === "list")?.slug ?? "MODEL";
}

function switchedOff(path: string, { agents, features }: WorkerEvent): Finding[] {
  const finding = (table: string, key: string, message: string): Finding => ({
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

/** What in the user's `config.toml` keeps Codex from starting, or from using subagents well. */
export async function checkCodexConfig(prober: Prober): Promise<Finding[]> {
  const program = findProgram(codex.binary);
  if (!program) return [];
  const path = join(codexHome(), "config.toml");
  const { content: config, fault } = loadToml(path);
  if (!config) {
    const message = `Codex cannot start, because ${path} ${fault}.`;
    return [{ id: "codex.config", level: "problem", message, fix: "Correct the file, or move it away." }];
  }
  const { agents } = config;
  const lines = [
    ...agents?.default_subagent_model
      ? []
      : [`default_subagent_model = ${JSON.stringify(await currentModel(prober, program, config))}`],
    ...agents?.default_subagent_reasoning_effort ? [] : ['default_subagent_reasoning_effort = "medium"'],
  ];
  const missing = ["model", "reasoning_effort"].filter((name) => !agents?.[`default_subagent_${name}`]);
  const defaults: Finding = {
    id: "codex.subagent_defaults",
    level: "advice",
    message: `Codex has no default ${missing.join(" or ").replace("_", " ")} for subagents, ` +
      "so a small job can cost as much per token as the main session.",
    // A second [agents] header would make the file invalid.
    fix: `Add this to ${agents ? "the [agents] table" : "the end"} of ${path}` +
      `${missing.includes("model") ? ", with a cheaper model from Codex's /model list if you like" : ""}:`,
    lines: agents ? lines : ["[agents]", ...lines],
  };
  return [...switchedOff(path, config), ...lines.length ? [defaults] : []];
}
