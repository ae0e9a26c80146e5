import type { Access } from "../../agents/types.ts";
import { definedIn, type Env } from "../../system/context.ts";
import { isWindows } from "../../system/path.ts";
import { pushGuardEnv } from "../../workspace/git/push_guard.ts";
import { gitDirsAround } from "../../workspace/worktree/notes.ts";
import type { Repo } from "../../workspace/types.ts";
import type { Run } from "../run.ts";

/** Carries the task types above a worker, so that it cannot hide a cycle by passing none. */
export const CHAIN_VARIABLE = "DELEGATE_CHAIN";

/** Each run adds a variable of its own, so a nested worker carries the marks of all the runs above it. */
const MARKER_PREFIX = "DELEGATE_RUN_MARK_";

/** How many runs are above a call. */
export function depthIn(env: Env): number {
  return Math.max(0, Number(env.DELEGATE_DEPTH) || 0);
}

/** The name of the variable by which a run's processes are known. */
export function markerOf(runId: string): string {
  return MARKER_PREFIX + runId;
}

/** The variables that limit what a worker can push and delegate, to go on top of `others`. `dir` takes a file. */
export function guardVariables(
  { env, access, repo, dir }: { env: Env; access: Access; repo: Repo | null; dir: string },
  others: Record<string, string>,
): Record<string, string> {
  return {
    ...(access === "read" && { DELEGATE_ACCESS: "read" }),
    DELEGATE_DEPTH: String(depthIn(env) + 1),
    ...(repo && pushGuardEnv(repo, dir, others)),
  };
}

/** The guard variables of a run's programs, with its chain and its marker. */
export function guardsFor(
  { job: { context: { env }, access, chain }, repo, store, outcome: { record } }: Run,
  others: Record<string, string>,
): Record<string, string> {
  const aroundCopy: Record<string, string> = {};
  for (const commonDir of record.worktree ? gitDirsAround(record.worktree) : []) {
    Object.assign(aroundCopy, pushGuardEnv({ commonDir }, store, { ...others, ...aroundCopy }));
  }
  return {
    ...aroundCopy,
    ...(chain && { [CHAIN_VARIABLE]: JSON.stringify(chain) }),
    [markerOf(record.id)]: "1",
    // The same path for every run, outside what is hidden: a CLI tells its model of each exception, which spoils its cache.
    ...guardVariables({ env, access, repo, dir: store }, { ...others, ...aroundCopy }),
  };
}

/** The whole environment of a program that a run starts, with its `own` variables. */
export function environmentFor(run: Run, own: Env = {}): Record<string, string> {
  const { context, cwd, inheritedNames, extraEnv } = run.job;
  const fold = (name: string): string => isWindows ? name.toUpperCase() : name;
  const kept = inheritedNames && new Set(inheritedNames.map(fold));
  const inherited = Object.entries(context.env)
    .filter(([name]) => !kept || kept.has(fold(name)) || name.startsWith(MARKER_PREFIX));
  const wanted = definedIn({
    ...Object.fromEntries(inherited),
    // Some CLIs believe PWD over the directory that they are started in.
    ...(!kept && { PWD: cwd }),
    ...extraEnv,
    ...own,
    // Access is granted to one run, not to what its worker delegates.
    DELEGATE_ACCESS: undefined,
  });
  return { ...wanted, ...guardsFor(run, wanted) };
}
