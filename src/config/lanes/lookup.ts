import { UserError } from "../../system/errors.ts";
import { quote } from "../../system/text.ts";
import { type TaskType, taskType } from "../task_types.ts";
import { type ConfigFile, readConfigFiles, requireTrust, type Scope } from "./files.ts";
import { type Config, type Lane, parseConfig } from "./schema.ts";

/** The lanes and types in force, each with the file that it comes from. */
export interface Fleet {
  files: ConfigFile[];
  lanes: Map<string, Lane & { file: ConfigFile }>;
  types: Map<string, { written: NonNullable<ReturnType<Config["types"]["get"]>>; file: ConfigFile }>;
}

/** Reads both files. A project's entry replaces the global one of the same name whole. */
export function loadFleet(root: string | undefined): Fleet {
  const fleet: Fleet = { files: readConfigFiles(root), lanes: new Map(), types: new Map() };
  for (const file of fleet.files.filter(({ text }) => text !== undefined)) {
    const { lanes, types } = parseConfig(file.path, file.text!);
    for (const [name, lane] of lanes) fleet.lanes.set(name, { ...lane, file });
    for (const [name, written] of types) fleet.types.set(name.toLowerCase(), { written, file });
  }
  return fleet;
}

/** The lane of that name, which must be trusted and, if `agent` is given, be for that CLI. */
export async function findLane(
  name: string,
  root: string | undefined,
  agent?: string,
): Promise<Lane & { source: Scope }> {
  const { lanes } = loadFleet(root);
  const lane = lanes.get(name);
  if (!lane) {
    const known = lanes.size
      ? `use one of ${[...lanes.keys()].join(", ")}`
      : "`delegate lanes set` makes one";
    throw new UserError(`fleet lane not found: ${quote(name)}; ${known}`);
  }
  await requireTrust(lane.file, `its lane ${name}`);
  const { key } = lane.agent;
  if (agent && agent !== key) {
    throw new UserError(`lane ${name} is for ${key}, not ${agent}: use ${key}-delegate`);
  }
  return { ...lane, source: lane.file.scope };
}

/** The type of that name, with what the user's config says of it. */
export async function configuredType(name: string, root: string | undefined): Promise<TaskType> {
  const own = loadFleet(root).types.get(name.toLowerCase());
  if (own) await requireTrust(own.file, `its task type ${name}`);
  return { ...taskType(name), ...own?.written };
}
