import * as z from "zod/mini";
import { agentNamed, relayAgents } from "../../agents/table.ts";
import type { RelayAgent } from "../../agents/types.ts";
import { UserError } from "../../system/errors.ts";
import { faultAt, type KeyPath, parseJsonc, validated } from "../document.ts";
import { type Dialled, turnDial } from "./dials.ts";

export const CONFIG_VERSION = "delegate-fleet.v1";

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

/** A lane as it is written, and what it comes to. */
export interface Lane extends Dialled {
  written: z.infer<typeof laneSchema>;
  agent: RelayAgent;
}

/** A config file's content. */
export interface Config {
  lanes: Map<string, Lane>;
  types: Map<string, z.infer<typeof typeSchema>>;
}

/** Checks a whole config. An error names the file, the key and what is allowed there. */
export function parseConfig(file: string, source: string): Config {
  const document = parseJsonc(file, source);
  const { lanes, types } = validated(document, configSchema);
  const at = <T>(path: KeyPath, action: () => T): T => {
    try {
      return action();
    } catch (error) {
      throw error instanceof UserError ? faultAt(document, ["lanes", ...path], error.message) : error;
    }
  };
  const checked = Object.entries(lanes).map(([name, written]): [string, Lane] => {
    const { implementer, ...dials } = written;
    const agent = at([name, "implementer"], () => agentNamed(relayAgents, implementer, "CLI"));
    const lane: Lane = { written, agent, flags: {}, modeFlags: {} };
    for (const [dial, value] of Object.entries(dials)) {
      at([name, dial], () => turnDial(lane, agent, dial, value));
    }
    const { laneModel } = agent;
    if (laneModel && !laneModel.pattern.test(dials.model ?? "")) {
      throw faultAt(document, ["lanes", name, "model"], laneModel.rule);
    }
    return [name, lane];
  });
  return { lanes: new Map(checked), types: new Map(Object.entries(types)) };
}
