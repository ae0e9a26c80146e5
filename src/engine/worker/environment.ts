import type { Launch } from "../../agents/types.ts";
import { UserError } from "../../system/errors.ts";
import { isWindows } from "../../system/path.ts";
import { pushGuardEnv } from "../../workspace/git/push_guard.ts";
import { CHAIN_VARIABLE } from "../../runs/chain.ts";
import type { Run } from "../open_run.ts";

const MAX_DEPTH = 4;
/** Each run adds a variable of its own, so a nested worker carries the marks of all the runs above it. */
const MARKER_PREFIX = "DELEGATE_RUN_MARK_";

function depth(): number {
  return Math.max(0, Number(Deno.env.get("DELEGATE_DEPTH")) || 0);
}

/** Refuses a run that has too many runs above it. */
export function checkDepth(): void {
  if (depth() < MAX_DEPTH) return;
  throw new UserError(
    `delegation is nested ${depth()} deep, and the limit is ${MAX_DEPTH}: do this task yourself`,
  );
}

/** The name of the variable by which a run's processes are known. */
export function markerOf(runId: string): string {
  return MARKER_PREFIX + runId;
}

/** The variables that limit what a run's programs can push and delegate, to go on top of `others`. */
export function guardsFor(
  { task, repo, outcome }: Run,
  others: Record<string, string>,
): Record<string, string> {
  return {
    ...(task.chain && { [CHAIN_VARIABLE]: JSON.stringify(task.chain) }),
    ...(task.access === "read" && { DELEGATE_ACCESS: "read" }),
    DELEGATE_DEPTH: String(depth() + 1),
    [markerOf(outcome.record.id)]: "1",
    ...(repo && pushGuardEnv(repo, outcome.dir, others)),
  };
}

/** The whole environment of a program that a run starts. */
export function environmentFor(
  run: Run,
  { env, inherit }: Pick<Launch, "env" | "inherit">,
): Record<string, string> {
  const fold = (name: string): string => isWindows ? name.toUpperCase() : name;
  const kept = inherit && new Set(inherit.map(fold));
  const inherited = Object.entries(Deno.env.toObject())
    .filter(([name]) => !kept || kept.has(fold(name)) || name.startsWith(MARKER_PREFIX));
  const wanted: Record<string, string | undefined> = {
    ...Object.fromEntries(inherited),
    // Some CLIs believe PWD over the directory that they are started in.
    ...(!kept && { PWD: run.task.cwd }),
    ...run.task.env,
    ...env,
    // Access is granted to one run, not to what its worker delegates.
    DELEGATE_ACCESS: undefined,
  };
  const set = Object.fromEntries(
    Object.entries(wanted).filter((entry): entry is [string, string] => entry[1] !== undefined),
  );
  return { ...set, ...guardsFor(run, set) };
}

/** The directory in which a run's CLI is started. */
export function startingDirectory({ task, outcome }: Run): string {
  return task.agent.startsOutside?.(task) ? outcome.dir : task.cwd;
}
