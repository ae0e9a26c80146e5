// What OpenCode needs of the machine follows from its providers. A project's config has no say in that.
import { join, resolve } from "../../system/path.ts";
import { tryReadJson } from "../../system/readable.ts";
import type { RawEvent } from "../events.ts";
import { tryReadJsonc } from "../shared/cli_files.ts";
import { homePath, variableNames, xdgPath } from "../shared/footprint.ts";
import { broadKeys, cloudLogins, knownProviders, type Provider } from "../shared/providers.ts";
import type { Footprint, Settings } from "../types.ts";
import { CONFIG_FILES, inheritedConfig } from "./access.ts";

/** It fetches its list of models from here. */
const CATALOG_HOST = "models.opencode.ai";

/** The user's own configs, the weakest first. */
async function userConfigs(settings: Settings): Promise<RawEvent[]> {
  const { cwd, env } = settings;
  const inside = (dir?: string): string[] => dir ? CONFIG_FILES.map((name) => resolve(cwd, dir, name)) : [];
  const global = xdgPath(settings, "CONFIG", "opencode");
  const paths = [
    ...[join(global, "config.json"), ...inside(global)],
    ...env.OPENCODE_CONFIG ? [resolve(cwd, env.OPENCODE_CONFIG)] : [],
    ...[...inside(homePath(settings, ".opencode")), ...inside(env.OPENCODE_CONFIG_DIR)],
  ];
  return [...await Promise.all(paths.map(tryReadJsonc)), inheritedConfig(env)].filter((config) => !!config);
}

/** One provider, as the configs have it. It has no hosts if we cannot tell them. */
function providerOf(id: string, configs: RawEvent[], settings: Settings): Provider & { files: string[] } {
  const { env } = settings;
  const own = configs.flatMap((config) => config.provider?.[id] ?? []);
  const known = knownProviders().get(id) ??
    catalogProvider(tryReadJson(xdgPath(settings, "CACHE", "opencode/models.json"))?.[id]);
  const url = own.map((entry) => entry.options?.baseURL ?? entry.api).findLast(Boolean) ??
    (["anthropic", "openai"].includes(id) ? env[`${id.toUpperCase()}_BASE_URL`] : undefined);
  const text = JSON.stringify(own);
  return {
    keys: [...known?.keys ?? [], ...variableNames(text)],
    hosts: url ? [String(url).replace(/\{env:(\w+)\}/g, (_, name) => env[name] ?? "")] : known?.hosts ?? [],
    files: Array.from(
      text.matchAll(/\{file:(?:~\/|(?=\/))([^}]+)\}/g),
      ([, path]) => homePath(settings, path),
    ),
  };
}

/** A provider that we do not list. The worker could have written the catalog, so it names no host. */
function catalogProvider(entry: RawEvent | undefined): Provider | undefined {
  return Array.isArray(entry?.env) ? { keys: entry.env.map(String), hosts: [] } : undefined;
}

/** OpenCode's footprint. */
export async function opencodeFootprint(settings: Settings): Promise<Footprint> {
  const { env, web } = settings;
  const data = xdgPath(settings, "DATA", "opencode");
  const [global, cache] = [xdgPath(settings, "CONFIG", "opencode"), xdgPath(settings, "CACHE", "opencode")];
  const configs = await userConfigs(settings);
  const last = (key: string): string | undefined => configs.map((config) => config[key]).findLast(Boolean);
  const model = settings.model ?? last("model");
  const idsOf = (...models: unknown[]): string[] =>
    models.filter(Boolean).map((name) => String(name).split("/")[0]);
  // With no model named it takes the session's or the last one, of any provider that has a login.
  const loggedIn = (): string[] => [
    "opencode",
    ...Object.keys(tryReadJson(join(data, "auth.json")) ?? {}),
    ...configs.flatMap((config) => Object.keys(config.provider ?? {})),
    ...[...knownProviders()].filter(([, { keys }]) => keys.some((name) => env[name])).map(([id]) => id),
  ];
  const ofAgents = configs.flatMap((config) =>
    Object.values<RawEvent>(config.agent ?? {}).map((agent) => agent?.model)
  );
  const providersOf = (ids: string[]): ReturnType<typeof providerOf>[] =>
    ids.map((id) => providerOf(id, configs, settings));
  const main = providersOf(model ? idsOf(model) : loggedIn());
  const all = [...main, ...providersOf(idsOf(last("small_model"), ...ofAgents))];
  // Its web tools fetch pages themselves, from any host.
  const isKnown = !web && (model ? main : main.slice(1)).every(({ hosts }) => hosts.length);
  return {
    state: [data, xdgPath(settings, "STATE", "opencode")],
    // It fails at once if it has to make the last two itself, and cannot.
    config: [`${data}/bin/`, `${global}/`, `${cache}/`, `${global}/.gitignore`, `${cache}/bin/`],
    credentials: [...all.flatMap(({ files }) => files), ...cloudLogins({ ...settings, model })],
    variables: [
      ...["OPENCODE_CONFIG_CONTENT", "OPENCODE_AUTH_CONTENT"],
      ...[...all.flatMap(({ keys }) => keys), ...broadKeys({ ...settings, model })],
    ],
    hosts: isKnown ? [CATALOG_HOST, ...all.flatMap(({ hosts }) => hosts)] : undefined,
  };
}
