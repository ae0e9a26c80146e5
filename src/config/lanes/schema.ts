import * as z from "zod/mini";
import { findAgent } from "../../agents/load.ts";
import type { Agent } from "../../agents/types.ts";
import { type Defaults, defaultsSchema, grantSettings, workSettings } from "../defaults/schema.ts";
import { atKey, faultAt, parseJsonc, type UserDocument, validated } from "../document.ts";
import { applyLaneKey, checkLane, type LaneSettings } from "./settings.ts";
import { CONFIG_VERSION } from "./version.ts";

const name = z.string().check(z.regex(/^[A-Za-z0-9][\w.-]{0,63}$/, "a name is letters, digits and . _ -"));
const text = z.optional(z.string().check(z.trim(), z.minLength(1)));
const yesOrNo = z.optional(z.boolean());

const laneSchema = z.strictObject({
  implementer: z.string().check(z.trim(), z.toLowerCase()),
  model: text,
  effort: text,
  ...workSettings,
  ...grantSettings,
  timeout: text,
  readOnly: yesOrNo,
  sandbox: text,
  permissionMode: text,
  provider: text,
  variant: text,
  force: yesOrNo,
});

// Full access is not among the levels: a type is chosen by its name alone, with no sign of what it grants.
const typeSchema = z.strictObject({
  model: text,
  access: z.optional(z.enum(["read", "write"])),
  web: yesOrNo,
  history: yesOrNo,
  headings: z.optional(z.array(z.string().check(z.minLength(1)))),
  instructions: text,
  ...workSettings,
});

const configSchema = z.strictObject({
  version: z.literal(CONFIG_VERSION),
  defaults: z._default(defaultsSchema, {}),
  lanes: z._default(z.record(name, laneSchema), {}),
  types: z._default(z.record(name, typeSchema), {}),
  $schema: text,
});

/** A lane as it is written, and the settings that it stands for. */
export interface Lane extends LaneSettings {
  written: z.infer<typeof laneSchema>;
  agent: Agent;
  /** Those of its keys that are not its CLI's. */
  defaults: Defaults;
}

/** What a config file says of a task type. */
export type TypeOverrides = z.infer<typeof typeSchema>;

/** A config file's content. */
export interface Config {
  defaults: Defaults;
  lanes: Map<string, Lane>;
  types: Map<string, TypeOverrides>;
}

async function toLane(document: UserDocument, name: string, written: Lane["written"]): Promise<Lane> {
  const at = <T>(key: string, action: () => T | Promise<T>): Promise<T> =>
    atKey(document, ["lanes", name, key], action);
  const { implementer, ...settings } = written;
  const agent = await at("implementer", () => findAgent(implementer, "CLI"));
  const lane: Lane = { written, agent, options: {}, modeOptions: {}, defaults: {} };
  for (const [key, value] of Object.entries(settings)) {
    if (key !== "timeout" && (key in workSettings || key in grantSettings)) {
      Object.assign(lane.defaults, { [key]: value });
    } else await at(key, () => applyLaneKey(lane, agent, key, value as string | boolean));
  }
  const fault = checkLane(agent, lane);
  if (fault) throw faultAt(document, ["lanes", name, fault.key], fault.problem);
  return lane;
}

/** Checks a config's text against the schema, and each lane against its CLI. */
export async function checkConfig(file: string, source: string): Promise<Config> {
  const document = parseJsonc(file, source);
  const stray = Object.keys(Object(document.value)).find((key) => Object.hasOwn(defaultsSchema.shape, key));
  if (stray) throw faultAt(document, [stray], 'it belongs inside "defaults"');
  // The version belongs to the lanes' format, so a file of defaults needs none.
  const value = "defaults" in Object(document.value)
    ? { version: CONFIG_VERSION, ...document.value! }
    : document.value;
  const { defaults, lanes, types } = validated({ ...document, value }, configSchema);
  if (defaults.agent) await atKey(document, ["defaults", "agent"], () => findAgent(defaults.agent!, "agent"));
  const config: Config = { defaults, lanes: new Map(), types: new Map(Object.entries(types)) };
  for (const [name, written] of Object.entries(lanes)) {
    config.lanes.set(name, await toLane(document, name, written));
  }
  return config;
}
