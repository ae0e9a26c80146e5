import type { Env } from "../../system/context.ts";
import { DelegateError } from "../../system/errors.ts";
import { quote } from "../../system/text.ts";
import { type ConfigFile, readConfigFile, requireTrust, type Scope, scopesFor } from "./files.ts";
import { parseConfig } from "./parse.ts";
import type { Lane, TypeOverrides } from "./schema.ts";

/** The lanes and types in force, each with the file that it comes from. */
export interface MergedConfig {
  files: ConfigFile[];
  lanes: Map<string, Lane & { file: ConfigFile }>;
  types: Map<string, { written: TypeOverrides; file: ConfigFile }>;
}

/** Reads both files. A project's entry replaces the global one of the same name whole. */
export async function loadConfig(root: string | undefined, env: Env): Promise<MergedConfig> {
  const files = scopesFor(root).map((scope) => readConfigFile(scope, root, env));
  const merged: MergedConfig = { files, lanes: new Map(), types: new Map() };
  for (const file of files) {
    if (file.text === undefined) continue;
    const { lanes, types } = await parseConfig(file.path, file.text);
    for (const [name, lane] of lanes) merged.lanes.set(name, { ...lane, file });
    for (const [name, written] of types) merged.types.set(name.toLowerCase(), { written, file });
  }
  return merged;
}

/** The lane of that name, which must be trusted and, if `agent` is given, be for that CLI. */
export async function findLane(
  name: string,
  root: string | undefined,
  env: Env,
  agent?: string,
): Promise<Lane & { source: Scope }> {
  const { lanes } = await loadConfig(root, env);
  const lane = lanes.get(name);
  if (!lane) {
    const known = lanes.size
      ? `use one of ${[...lanes.keys()].join(", ")}`
      : "`delegate lanes set` makes one";
    throw new DelegateError(`fleet lane not found: ${quote(name)}; ${known}`);
  }
  await requireTrust(lane.file, `its lane ${name}`, env);
  const { key } = lane.agent;
  if (agent && agent !== key) {
    throw new DelegateError(`lane ${name} is for ${key}, not ${agent}: use ${key}-delegate`);
  }
  return { ...lane, source: lane.file.scope };
}
