// Sets a project up: finds its checks, tries them, and writes and trusts its defaults.
import { type Detected, detectProject } from "../config/defaults/detect.ts";
import type { Defaults } from "../config/defaults/schema.ts";
import { type ConfigFile, isTrusted, readConfigFile, trust } from "../config/lanes/files.ts";
import { parseConfig } from "../config/lanes/parse.ts";
import { edited, writeConfig } from "../config/lanes/write.ts";
import { tryChecks } from "../engine/checks/trial.ts";
import type { RunHooks } from "../engine/types.ts";
import type { Check } from "../store/record.ts";
import type { Context } from "../system/context.ts";
import { parseDuration } from "../system/duration.ts";
import { DelegateError, isDelegateError } from "../system/errors.ts";
import { repoOf } from "../workspace/git/repo.ts";
import { allowances } from "./access.ts";

/** A failed check goes back to the worker once. */
const ROUNDS = 2;
/** Nobody waits long for a first try. */
const TRIAL_STALL = "2m";

/** What `init` found, before anything is written. */
export interface Proposal {
  path: string;
  /** What is left to do. */
  action: "write" | "trust" | "none";
  /** The kinds of project that were found. */
  kinds: string[];
  /** All that the file would hold. */
  defaults: Defaults;
  lanes: Record<string, object>;
  types: Record<string, object>;
  /** The first try of the checks that were found. */
  checks: Check[];
  warnings: string[];
  text: string;
}

function defaultsFor(found: Detected[]): Defaults {
  const setup = found.flatMap((each) => each.setup ?? []).join(" && ");
  return {
    verify: found.flatMap(({ verify }) => verify),
    rounds: ROUNDS,
    ...setup && { setup },
    ...found.some(({ hasRegistry }) => hasRegistry) && { allowNet: ["registries"] },
  };
}

async function tryDefaults(
  defaults: Defaults,
  root: string,
  context: Context,
  hooks: RunHooks,
): Promise<Pick<Proposal, "checks" | "warnings">> {
  if (!defaults.verify?.length) {
    return { checks: [], warnings: ['No check was found. Name yours as "verify" in the file.'] };
  }
  try {
    const { checks, error, warnings } = await tryChecks({
      ...{
        context,
        cwd: root,
        access: "write",
        verify: defaults.verify,
        task: "init",
        record: { door: "init", agent: "none" },
      },
      ...allowances("write", {}, context, root, {}, defaults),
      stallMs: parseDuration(TRIAL_STALL, "stallTimeout"),
    }, hooks);
    if (error?.kind === "cancelled") {
      throw new DelegateError("stopped before the checks ended", "unavailable");
    }
    return {
      checks: checks.map((check) => ({ ...check, log: null })),
      warnings: [...warnings, ...error && error.kind !== "checks_failed" ? [error.message] : []],
    };
  } catch (error) {
    // With no sandbox the checks are not run at all: the project is not trusted yet.
    if (isDelegateError(error) && error.kind === "usage") {
      return { checks: [], warnings: [`The checks were not tried: ${error.message}`] };
    }
    throw error;
  }
}

async function projectFile(context: Context): Promise<{ root: string; file: ConfigFile }> {
  const root = (await repoOf(context))?.root;
  const file = readConfigFile("project", root, context.env);
  return { root: root!, file };
}

/** Reads the project's config or, where that has no defaults, detects them and tries the checks in the sandbox. */
export async function proposeDefaults(context: Context, hooks: RunHooks = {}): Promise<Proposal> {
  const { root, file } = await projectFile(context);
  const config = file.text === undefined ? undefined : await parseConfig(file.path, file.text);
  const standing = {
    path: file.path,
    lanes: Object.fromEntries([...config?.lanes ?? []].map(([name, { written }]) => [name, written])),
    types: Object.fromEntries(config?.types ?? []),
  };
  if (config && Object.keys(config.defaults).length) {
    const action = await isTrusted(file, context.env) ? "none" : "trust";
    return {
      ...standing,
      action,
      defaults: config.defaults,
      text: file.text!,
      kinds: [],
      checks: [],
      warnings: [],
    };
  }
  const found = detectProject(root);
  const defaults = defaultsFor(found);
  const tried = await tryDefaults(defaults, root, context, hooks);
  const text = await edited(file.text, ["defaults"], defaults);
  return { ...standing, ...tried, action: "write", defaults, text, kinds: found.map(({ kind }) => kind) };
}

/** Writes and trusts what the user has been shown, and nothing that has come into the file since. */
export async function acceptDefaults({ action, text }: Proposal, context: Context): Promise<void> {
  const { file } = await projectFile(context);
  if (action === "write") await writeConfig(file, text, true, context.env);
  if (action === "trust") await trust({ ...file, text }, context.env);
}
