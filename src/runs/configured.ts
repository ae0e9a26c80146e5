// What a lane, a type and the defaults add to a request.
import { loadDefaults, POLICY_KEYS, withRealPaths } from "../config/defaults/load.ts";
import type { Defaults } from "../config/defaults/schema.ts";
import type { RunSettings } from "../store/request.ts";
import type { Env } from "../system/context.ts";

/** Where a request's settings may come from. */
export interface Sources {
  root: string | undefined;
  lane?: Defaults;
  type?: Defaults;
  /** Whether the run has full access, and so no sandbox for its checks. */
  isFull: boolean;
}

/** The settings that config files give, and a warning for those that they may not. */
export interface Configured extends Defaults {
  /** The checks that a lane or a type names, which a reading run has too. */
  ownChecks?: string[];
  warnings: string[];
}

/** The first of the lane, the type, the project and the user to set a key decides it. What they allow adds up. */
export async function configuredFor(
  asked: RunSettings,
  { root, lane = {}, type = {}, isFull }: Sources,
  env: Env,
): Promise<Configured> {
  // A follow-up has what its run was given.
  if (asked.follows) return { warnings: [] };
  const policyOnly = asked.defaults === "policy";
  const isUnsandboxed = (own: Defaults): boolean =>
    isFull || Boolean(asked.verifyUnsandboxed ?? lane.verifyUnsandboxed ?? own.verifyUnsandboxed);
  const { layers, warnings } = await loadDefaults({ root, policyOnly, isUnsandboxed }, env);
  const all = [withRealPaths(lane, root, env), type, ...layers];
  const granted = Object.fromEntries(
    POLICY_KEYS.map((key) => [key, all.flatMap((layer) => layer[key] ?? [])]),
  );
  if (policyOnly) return { ...granted, warnings };
  // A model belongs to the agent that stands beside it.
  const { agent, model } = layers.find((layer) => layer.agent || layer.model) ?? {};
  return {
    ...Object.assign({}, ...all.toReversed()),
    ...granted,
    agent,
    model,
    ownChecks: lane.verify ?? type.verify,
    warnings,
  };
}
