// The defaults that are in force.
import { type Env, homeDir } from "../../system/context.ts";
import { stat } from "../../system/files.ts";
import { resolve } from "../../system/path.ts";
import { decodeLossily, readUserBytes } from "../../system/user_text.ts";
import { configPath, isConfigFile, isTrusted, readConfigFile, scopesFor } from "../lanes/files.ts";
import { parseConfig } from "../lanes/parse.ts";
import type { Defaults } from "./schema.ts";

/** How a run takes defaults. */
export interface DefaultsQuery {
  root: string | undefined;
  /** Only the keys that widen the policy are wanted, so a file that has no defaults is not even checked. */
  policyOnly: boolean;
  /** Whether the run's checks would have no sandbox, going by the user's own defaults too. */
  isUnsandboxed(own: Defaults): boolean;
}

export const POLICY_KEYS = ["allowNet", "allowWrite", "allowRead", "keepEnv"] as const;
/** A check in a sandbox can do no more than the worker. */
const HARMLESS = ["verify", "rounds", "timeout"];

/** Settings with their paths made absolute. A team's file may name paths that this machine lacks. */
export function withRealPaths<T extends Defaults>(settings: T, root: string | undefined, env: Env): T {
  const home = homeDir(env) ?? "/";
  const real = (paths: string[] | undefined): string[] | undefined =>
    paths?.map((path) => resolve(root ?? home, path.replace(/^~(?=$|[\\/])/, () => home))).filter(stat);
  return { ...settings, allowWrite: real(settings.allowWrite), allowRead: real(settings.allowRead) };
}

/** The project's defaults and then the user's, and a warning for those that are left out until they are trusted. */
export async function loadDefaults(
  { root, policyOnly, isUnsandboxed }: DefaultsQuery,
  env: Env,
): Promise<{ layers: Defaults[]; warnings: string[] }> {
  const found = { layers: [] as Defaults[], warnings: [] as string[] };
  for (const scope of scopesFor(root)) {
    const path = configPath(scope, root, env);
    if (!isConfigFile(path)) continue;
    if (policyOnly && !/defaults/i.test(decodeLossily(readUserBytes(path, "the config")))) continue;
    const file = readConfigFile(scope, root, env);
    const written = Object.entries((await parseConfig(path, file.text!)).defaults)
      .filter(([key]) => !policyOnly || POLICY_KEYS.some((wanted) => wanted === key));
    const isFree = ([key]: [string, unknown]): boolean =>
      HARMLESS.includes(key) && !(key === "verify" && isUnsandboxed(found.layers[0] ?? {}));
    const usable = !written.length || await isTrusted(file, env) ? written : written.filter(isFree);
    found.layers.unshift(withRealPaths(Object.fromEntries(usable), root, env));
    const leftOut = written.filter((entry) => !usable.includes(entry)).map(([key]) => key);
    if (leftOut.length) {
      found.warnings.push(
        `The project's defaults (${
          leftOut.join(", ")
        }) are left out until you trust them: run delegate init.`,
      );
    }
  }
  return found;
}
