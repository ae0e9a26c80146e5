import type { RunRequest } from "../store/request.ts";
import type { Context } from "../system/context.ts";
import { DelegateError } from "../system/errors.ts";
import type { RunOptions } from "./options.ts";
import { resolve } from "./resolve.ts";
import type { Run } from "./run.ts";
import { detach } from "./supervisor.ts";

/** Where a run is started from, and by what. */
export type StartOptions = Context & Partial<Pick<RunOptions, "door" | "script">>;

/**
 * Starts a run in a process of its own, which outlives the caller's, and gives it once it is running.
 * @throws {DelegateError} for a request that must not run.
 * @example
 * const { id } = await start({ task: "Fix the failing test", agent: "codex" }, { cwd, env });
 * const { status, changes } = await wait(id, { cwd, env });
 */
export async function start({ task, ...settings }: RunRequest, options: StartOptions): Promise<Run> {
  if (typeof task !== "string" || !task.trim()) {
    throw new DelegateError("the task is empty: say what the worker should do");
  }
  const { door = "api", script } = options;
  return await detach(
    { request: { ...await resolve(settings, options), task }, options: { door, script, steerable: true } },
    options,
  );
}

/** Starts a run that sends more to an earlier run's session, with its settings unless the request changes them. */
export function followUp(ref: string, request: RunRequest, options: StartOptions): Promise<Run> {
  return start({ ...request, follows: ref }, options);
}
