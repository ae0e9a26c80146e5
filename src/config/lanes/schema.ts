import * as z from "zod/mini";
import { findAgent } from "../../agents/load.ts";
import type { Agent } from "../../agents/types.ts";
import { isDelegateError } from "../../system/errors.ts";
import { faultAt, parseJsonc, type UserDocument, validated } from "../document.ts";
import { applyLaneKey, checkLane, type LaneSettings } from "./settings.ts";
import { CONFIG_VERSION } from "./version.ts";

const name = z.string().check(z.regex(/^[A-Za-z0-9][\w.-]{0,63}$/, "a name is letters, digits and . _ -"));
const text = z.optional(z.string().check(z.trim(), z.minLength(1)));
const yesOrNo = z.optional(z.boolean());

const laneSchema = z.strictObject({
  implementer: z.string().check(z.trim(), z.toLowerCase()),
  model: text,
  effort: text,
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
});

const configSchema = z.strictObject({
  version: z.literal(CONFIG_VERSION),
  lanes: z._default(z.record(name, laneSchema), {}),
  types: z._default(z.record(name, typeSchema), {}),
  $schema: text,
});

/** A lane as it is written, and the settings that it stands for. */
export interface Lane extends LaneSettings {
  written: z.infer<typeof laneSchema>;
  agent: Agent;
}

/** What a config file says of a task type. */
export type TypeOverrides = z.infer<typeof typeSchema>;

/** A config file's content. */
export interface Config {
  lanes: Map<string, Lane>;
  types: Map<string, TypeOverrides>;
}

async function toLane(document: UserDocument, name: string, written: Lane["written"]): Promise<Lane> {
  const atKey = async <T>(key: string, action: () => T | Promise<T>): Promise<T> => {
    try {
      return await action();
    } catch (error) {
      throw isDelegateError(error) ? faultAt(document, ["lanes", name, key], error.message) : error;
    }
  };
  const { implementer, ...settings } = written;
  const agent = await atKey("implementer", () => findAgent(implementer, "CLI"));
  const lane: Lane = { written, agent, options: {}, modeOptions: {} };
  for (const [key, value] of Object.entries(settings)) {
    await atKey(key, () => applyLaneKey(lane, agent, key, value));
  }
  const fault = checkLane(agent, lane);
  if (fault) throw faultAt(document, ["lanes", name, fault.key], fault.problem);
  return lane;
}

/** Checks a config's text against the schema, and each lane against its CLI. */
export async function checkConfig(file: string, source: string): Promise<Config> {
  const document = parseJsonc(file, source);
  const { lanes, types } = validated(document, configSchema);
  const config: Config = { lanes: new Map(), types: new Map(Object.entries(types)) };
  for (const [name, written] of Object.entries(lanes)) {
    config.lanes.set(name, await toLane(document, name, written));
  }
  return config;
}
