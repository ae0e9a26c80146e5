// Codex's config can strip the variables that guard a worker's commands, and approve MCP tools that write.
import type { Policy } from "../../confine/policy.ts";
import { codexHome } from "../../system/codex_home.ts";
import { type Context, definedIn } from "../../system/context.ts";
import { join } from "../../system/path.ts";
import { tryReadText } from "../../system/readable.ts";
import type { RawEvent } from "../events.ts";
import { repeated } from "../shared/args.ts";
import { tryReadToml } from "../shared/cli_files.ts";
import { mainCheckout, treeDirs } from "../shared/project_dirs.ts";
import type { Guards, Settings } from "../types.ts";

const POLICY = "shell_environment_policy";

function table(entries: [string, string][]): string {
  return `{${entries.map(([key, value]) => `${JSON.stringify(key)}=${value}`).join(",")}}`;
}

/** The config files in force, the weakest first; none if they say nothing that matters here. */
async function layersAt(context: Context): Promise<RawEvent[]> {
  const own = ["/etc/codex", codexHome(context)].map((dir) => join(dir, "config.toml"));
  const project = treeDirs(context).map((dir) => join(dir, ".codex/config.toml")).reverse();
  const matters = (path: string): boolean =>
    /shell_environment_policy|mcp_servers/.test(tryReadText(path) ?? "");
  if (![...own, ...project].some(matters)) return [];
  const load = (paths: string[]): Promise<RawEvent[]> =>
    Promise.all(paths.map(async (path) => await tryReadToml(path) ?? {}));
  const layers = await load(own);
  const trust = [...treeDirs(context), mainCheckout(context)]
    .map((dir) => layers[1].projects?.[dir]?.trust_level).find(Boolean);
  return trust === "trusted" ? [...layers, ...await load(project)] : layers;
}

/** Withholds the policy's secrets, and sets its variables and the guards, whatever the config would filter. */
function commandEnvironment(layers: RawEvent[], guards: Guards, policy: Policy | undefined): string[] {
  const { set = {}, ...filtering } = Object.assign({}, ...layers.map((layer) => layer[POLICY]));
  if (!policy && !Object.keys(filtering).length && !set.GIT_CONFIG_COUNT) return [];
  const isFiltered = Object.keys(filtering).length || set.GIT_CONFIG_COUNT;
  const variables = { ...definedIn(policy?.env ?? {}), ...isFiltered ? guards(set) : {} };
  const names = Object.keys(variables);
  const withheld = policy?.withheld ?? [];
  const filters = withheld.map((name): [string, string] => [name, '"exclude"']);
  const settings = [`${POLICY}.set=${table(names.map((name) => [name, JSON.stringify(variables[name])]))}`];
  // A list of names to keep is applied last, to what was set too.
  if (filtering.include_only?.length) {
    settings.push(`${POLICY}.include_only=${JSON.stringify([...filtering.include_only, ...names])}`);
  } else if (Object.values(filtering.filters ?? {}).includes("include")) {
    filters.push(...names.map((name): [string, string] => [name, '"include"']));
  }
  // `filters` and the older lists cannot be mixed.
  if (filtering.filters) settings.push(`${POLICY}.filters=${table(filters)}`);
  else if (withheld.length) {
    settings.push(`${POLICY}.exclude=${JSON.stringify([...filtering.exclude ?? [], ...withheld])}`);
  }
  // A snapshot of the user's shell holds all that it exports, in a file that commands read.
  // Without one, a login shell would reset the caller's PATH.
  if (policy) settings.push("features.shell_snapshot=false", "allow_login_shell=false");
  return settings;
}

/** In the mode `writes`, a tool that may write needs an approval that never comes. */
function readingToolsOnly(parts: RawEvent[]): string {
  const strict = (mode: unknown): string => mode === "prompt" ? '"prompt"' : '"writes"';
  const tools = Object.entries<RawEvent>(Object.assign({}, ...parts.map((part) => part.tools)))
    .filter(([, tool]) => tool.approval_mode)
    .map(([tool, { approval_mode }]): [string, string] => [tool, `{approval_mode=${strict(approval_mode)}}`]);
  const usual = strict(Object.assign({}, ...parts).default_tools_approval_mode);
  return `{default_tools_approval_mode=${usual},tools=${table(tools)}}`;
}

/** MCP servers run outside the sandbox, and without the variables that limit nesting. So no worker gets ours. */
function limitServers(layers: RawEvent[], { access }: Settings): string[] {
  const names = new Set(layers.flatMap((layer) => Object.keys(layer.mcp_servers ?? {})));
  const servers = [...names].flatMap((name): [string, string][] => {
    const parts = layers.map((layer) => layer.mcp_servers?.[name] ?? {});
    const isOurs = name === "delegate" ||
      parts.some(({ command, args }) => /delegate\S* mcp$/.test([command, args].flat().join(" ")));
    return isOurs ? [[name, "{enabled=false}"]] : access === "read" ? [[name, readingToolsOnly(parts)]] : [];
  });
  return servers.length ? [`mcp_servers=${table(servers)}`] : [];
}

/** The options that overrule those parts of the config. */
export async function overruleConfig(settings: Settings, guards: Guards): Promise<string[]> {
  const layers = await layersAt(settings);
  return repeated("-c", [
    ...commandEnvironment(layers, guards, settings.policy),
    ...limitServers(layers, settings),
  ]);
}
