// What can be done with lanes. A project's config is that of the repository which holds the context's directory.
import { findCli } from "../../agents/installed.ts";
import { allAgents } from "../../agents/load.ts";
import type { Context } from "../../system/context.ts";
import { DelegateError, isDelegateError } from "../../system/errors.ts";
import { quote } from "../../system/text.ts";
import { repoOf } from "../../workspace/git/repo.ts";
import { type ConfigFile, isTrusted, readConfigFile, type Scope, trust } from "./files.ts";
import { loadConfig } from "./lookup.ts";
import { parseConfig } from "./parse.ts";
import type { Config, Lane, TypeOverrides } from "./schema.ts";
import { laneKeysOf } from "./settings.ts";
import { CONFIG_VERSION } from "./version.ts";
import { edited, writeConfig } from "./write.ts";

/** The lanes and task types in force, each as it is written and with the scope that it comes from. */
export interface LaneListing {
  version: string;
  globalPath: string;
  /** Null outside git. */
  projectPath: string | null;
  globalPresent: boolean;
  projectPresent: boolean;
  projectTrusted: boolean;
  lanes: Record<string, Lane["written"] & { source: Scope }>;
  types: Record<string, TypeOverrides & { source: Scope }>;
}

/** A config's text, and the name by which errors call it. */
export interface ConfigText {
  path: string;
  text: string;
}

/** The names that a valid config defines. */
export interface ConfigSummary {
  path: string;
  lanes: string[];
  types: string[];
}

/** The file that was changed, and whether it is trusted now. */
export interface ConfigChange {
  path: string;
  trusted: boolean;
}

async function rootOf(context: Context): Promise<string | undefined> {
  return (await repoOf(context))?.root;
}

async function readScope(scope: Scope, context: Context): Promise<ConfigFile> {
  return readConfigFile(scope, await rootOf(context), context.env);
}

function withSources<T>(
  entries: Map<string, { written: T; file: ConfigFile }>,
): Record<string, T & { source: Scope }> {
  return Object.fromEntries(
    [...entries].map(([name, { written, file }]) => [name, { ...written, source: file.scope }]),
  );
}

/** The lanes and task types in force. */
export async function listLanes(context: Context): Promise<LaneListing> {
  const { files: [global, project], lanes, types } = await loadConfig(await rootOf(context), context.env);
  return {
    version: CONFIG_VERSION,
    globalPath: global.path,
    projectPath: project?.path ?? null,
    globalPresent: global.text !== undefined,
    projectPresent: project?.text !== undefined,
    projectTrusted: Boolean(project && await isTrusted(project, context.env)),
    lanes: withSources(lanes),
    types: withSources(types),
  };
}

/**
 * Checks a config.
 * @throws {DelegateError} that says where it is wrong.
 */
export async function validateConfig({ path, text }: ConfigText): Promise<ConfigSummary> {
  const { lanes, types } = await parseConfig(path, text);
  return { path, lanes: [...lanes.keys()], types: [...types.keys()] };
}

/** Checks the config files that are in force. */
export async function validateConfigsInForce(context: Context): Promise<ConfigSummary[]> {
  const { files } = await loadConfig(await rootOf(context), context.env);
  return await Promise.all(
    files.flatMap(({ path, text }) => text === undefined ? [] : validateConfig({ path, text })),
  );
}

/** Changes one scope's file. A project's stays trusted only if it was: the rest of it may be someone else's. */
async function changeConfig(
  scope: Scope,
  change: (text: string | undefined, lanes: string[]) => Promise<string>,
  context: Context,
): Promise<ConfigChange> {
  const file = await readScope(scope, context);
  const { path, text } = file;
  const lanes = text === undefined ? [] : (await validateConfig({ path, text })).lanes;
  const trusted = text === undefined || await isTrusted(file, context.env);
  await writeConfig(file, await change(text, lanes), trusted, context.env);
  return { path, trusted };
}

/** Makes a lane, or changes some of its keys. An undefined value removes its key. */
export function setLane(
  name: string,
  values: [key: string, value: string | number | boolean | undefined][],
  scope: Scope,
  context: Context,
): Promise<ConfigChange> {
  return changeConfig(scope, async (text) => {
    for (const [key, value] of values) text = await edited(text, ["lanes", name, key], value);
    return text ?? "";
  }, context);
}

/** Removes a lane from one scope's file. */
export function removeLane(name: string, scope: Scope, context: Context): Promise<ConfigChange> {
  return changeConfig(scope, (text, lanes) => {
    if (lanes.includes(name)) return edited(text, ["lanes", name], undefined);
    throw new DelegateError(`that file has no lane ${quote(name)}: it has ${lanes.join(", ") || "none"}`);
  }, context);
}

/** Trusts the project's config as it now stands, if it is valid. */
export async function trustProjectConfig(context: Context): Promise<void> {
  const file = await readScope("project", context);
  if (file.text === undefined) throw new DelegateError(`there is no ${file.path} to trust`);
  await parseConfig(file.path, file.text);
  await trust(file, context.env);
}

/** What a file holds, if it is trusted and valid. */
async function trustedConfig(file: ConfigFile, { env }: Context): Promise<Config | undefined> {
  if (file.text === undefined || !await isTrusted(file, env)) return undefined;
  try {
    return await parseConfig(file.path, file.text);
  } catch (error) {
    if (isDelegateError(error)) return undefined;
    throw error;
  }
}

/** Replaces one scope's file with a config that the user has approved, and so trusts it. */
export async function replaceConfig(
  source: ConfigText,
  scope: Scope,
  context: Context,
): Promise<Omit<ConfigSummary, "types">> {
  const { lanes, types, defaults } = await parseConfig(source.path, source.text);
  const file = await readScope(scope, context);
  // A file of lanes must not wipe out the user's task types and defaults, nor bring someone else's into trust.
  const old = await trustedConfig(file, context);
  const isEmpty = (settings: object = {}): boolean => !Object.keys(settings).length;
  let { text } = source;
  if (!types.size && old?.types.size) text = await edited(text, ["types"], Object.fromEntries(old.types));
  if (isEmpty(defaults) && !isEmpty(old?.defaults)) text = await edited(text, ["defaults"], old!.defaults);
  await writeConfig(file, text, true, context.env);
  return { path: file.path, lanes: [...lanes.keys()] };
}

/** The installed CLIs, each with the keys that its lanes take and what confines its commands. */
export async function laneAgents(
  { env }: Context,
): Promise<{ key: string; laneKeys: string[]; sandbox: string | null }[]> {
  return Object.values(await allAgents()).filter((agent) => findCli(agent, env))
    .map((agent) => ({
      key: agent.key,
      laneKeys: laneKeysOf(agent),
      sandbox: agent.capabilities.knownHosts ? "Delegate's" : agent.capabilities.sandbox,
    }));
}
