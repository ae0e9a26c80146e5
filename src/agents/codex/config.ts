// Codex's config can strip the variables that guard a worker's commands, and approve MCP tools that write.
import { codexHome } from "../../system/codex_home.ts";
import { readText } from "../../system/files.ts";
import { join } from "../../system/path.ts";
import { mainCheckout, treeDirs } from "../shared/project_dirs.ts";
import type { Guards, Settings, WorkerEvent } from "../types.ts";

const POLICY = "shell_environment_policy";

function table(entries: [string, string][]): string {
  return `{${entries.map(([key, value]) => `${JSON.stringify(key)}=${value}`).join(",")}}`;
}

/** The config files in force, the weakest first; none if they say nothing that matters here. */
async function layersAt(cwd: string): Promise<WorkerEvent[]> {
  const own = ["/etc/codex", codexHome()].map((dir) => join(dir, "config.toml"));
  const project = treeDirs(cwd).map((dir) => join(dir, ".codex/config.toml")).reverse();
  if (
    ![...own, ...project].some((path) => /shell_environment_policy|mcp_servers/.test(readText(path) ?? ""))
  ) {
    return [];
  }
  const { loadToml } = await import("../../system/toml.ts");
  const load = (path: string): WorkerEvent => loadToml(path).content ?? {};
  const layers = own.map(load);
  const trust = [...treeDirs(cwd), mainCheckout(cwd) ?? cwd]
    .map((dir) => layers[1].projects?.[dir]?.trust_level).find(Boolean);
  return trust === "trusted" ? [...layers, ...project.map(load)] : layers;
}

function keepGuards(layers: WorkerEvent[], guards: Guards): string[] {
  const { set = {}, ...filtering } = Object.assign({}, ...layers.map((layer) => layer[POLICY]));
  if (!Object.keys(filtering).length && !set.GIT_CONFIG_COUNT) return [];
  const variables = guards(set);
  const names = Object.keys(variables);
  const settings = [`${POLICY}.set=${table(names.map((name) => [name, JSON.stringify(variables[name])]))}`];
  // A list of names to keep is applied last, to what was set too.
  if (filtering.include_only?.length) {
    settings.push(`${POLICY}.include_only=${JSON.stringify([...filtering.include_only, ...names])}`);
  } else if (Object.values(filtering.filters ?? {}).includes("include")) {
    settings.push(`${POLICY}.filters=${table(names.map((name) => [name, '"include"']))}`);
  }
  return settings;
}

/** MCP servers run outside the sandbox. In the mode `writes`, a tool that may write needs an approval that never comes. */
function readingToolsOnly(layers: WorkerEvent[]): string[] {
  const names = new Set(layers.flatMap((layer) => Object.keys(layer.mcp_servers ?? {})));
  const strict = (mode: unknown): string => mode === "prompt" ? '"prompt"' : '"writes"';
  const servers = Array.from(names, (name): [string, string] => {
    const parts = layers.map((layer) => layer.mcp_servers?.[name] ?? {});
    const tools = Object.entries<WorkerEvent>(Object.assign({}, ...parts.map((part) => part.tools)))
      .filter(([, tool]) => tool.approval_mode)
      .map((
        [tool, { approval_mode }],
      ): [string, string] => [tool, `{approval_mode=${strict(approval_mode)}}`]);
    const usual = strict(Object.assign({}, ...parts).default_tools_approval_mode);
    return [name, `{default_tools_approval_mode=${usual},tools=${table(tools)}}`];
  });
  return servers.length ? [`mcp_servers=${table(servers)}`] : [];
}

/** The options that overrule those parts of the config. */
export async function overruleConfig({ cwd, access }: Settings, guards: Guards): Promise<string[]> {
  const layers = await layersAt(cwd);
  return [...keepGuards(layers, guards), ...access === "read" ? readingToolsOnly(layers) : []]
    .flatMap((setting) => ["-c", setting]);
}
