// The server runs outside its caller's sandbox, so it does no more for a call than the user's own config allows.
import {
  get,
  repoOf,
  resolve,
  type ResolvedSettings,
  type Run,
  type RunSettings,
  settingsOf,
} from "../../mod.ts";
import type { Context } from "../../system/context.ts";
import { DelegateError } from "../../system/errors.ts";
import { existingDirectory } from "../../system/files.ts";
import { isInside } from "../../system/path.ts";
import { quote } from "../../system/text.ts";
import type { Caller } from "./caller.ts";

const GRANTS = ["allowNet", "allowWrite", "allowRead", "keepEnv"] as const;
const SWITCHES = ["verifyUnsandboxed", "openNetwork", "setup"] as const;

/** The caller's project, as it was when the server started. */
export interface Project extends Context {
  repo: string | undefined;
}

/** Refuses a directory outside the project. One in another repository would have us run git on its settings. */
export async function checkDirectory(path: string, project: Project): Promise<void> {
  const cwd = Deno.realPathSync(existingDirectory(project.cwd, path, "cwd"));
  if (
    isInside(project.repo ?? project.cwd, cwd) &&
    (await repoOf({ cwd, env: project.env }))?.root === project.repo
  ) return;
  throw new DelegateError(`${quote(path)} is outside the project for which this server was started`);
}

/** A run of the project. */
export async function ownRun(ref: string, project: Project): Promise<Run> {
  const run = await get(ref, project);
  if (project.repo ? run.repo === project.repo : isInside(project.cwd, run.cwd)) return run;
  throw new DelegateError(`run ${run.id} belongs to another project`);
}

export function checkMayWrite({ isReadOnly }: Caller): void {
  if (isReadOnly) throw new DelegateError("your sandbox is read-only, so you get reading runs only");
}

/** A call's settings, held to its caller's level. Its own commands are sandboxed, whatever the config says of the user's. */
export function withinCeiling<T extends RunSettings>(settings: T, caller: Caller): T {
  if (settings.access === "write") checkMayWrite(caller);
  return {
    ...settings,
    ...caller.isReadOnly && { access: "read" },
    ...settings.verify && { verifyUnsandboxed: false },
  };
}

function excess(run: ResolvedSettings, usual: ResolvedSettings): string | undefined {
  const differs = (a: unknown, b: unknown): boolean => JSON.stringify(a) !== JSON.stringify(b);
  if (run.access === "full" && usual.access !== "full") return "full access";
  if (run.verifyUnsandboxed && differs(run.verify, usual.verify)) return "verifyUnsandboxed";
  return GRANTS.find((key) => run[key]?.some((item) => !usual[key]?.includes(item))) ??
    SWITCHES.find((key) => run[key] && !usual[key]) ??
    Object.keys(run.agentOptions ?? {}).find((key) =>
      differs(run.agentOptions![key], usual.agentOptions?.[key])
    );
}

/** Refuses to go on with a run that is wider than a call could have started. */
export async function checkNoWider(
  { id, access, cwd }: Run,
  caller: Caller,
  project: Project,
): Promise<void> {
  if (access !== "read") checkMayWrite(caller);
  const settings = await settingsOf(id, project);
  if (!settings) return;
  const { lane, type, worker: { agent } } = settings;
  const usual = await resolve({ cwd, type: type?.name, ...lane ? { lane: lane.name } : { agent } }, project);
  const more = excess(settings, usual);
  if (more) {
    throw new DelegateError(
      `run ${id} has more than a tool call can grant (${more}): use the delegate command`,
    );
  }
}
