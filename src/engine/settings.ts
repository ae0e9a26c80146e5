import type { Settings } from "../agents/types.ts";
import type { ResolvedSettings } from "../store/request.ts";
import type { Context } from "../system/context.ts";

/** What an agent is told of a request. */
export function workerSettings(resolved: ResolvedSettings, { env }: Context): Settings {
  const { cwd, access, openNetwork, allowNet, allowWrite, maxTurns, maxBudgetUsd } = resolved;
  const { worker: { model, effort }, session, resumeLast, keepSession, shellTimeoutMs } = resolved;
  return {
    ...{ cwd, env, access, openNetwork, allowNet, allowWrite, maxTurns, maxBudgetUsd },
    allowRead: resolved.allowRead,
    keepEnv: resolved.keepEnv,
    ...{ model, effort, session, resumeLast, keepSession, shellTimeoutMs },
    structured: !resolved.plain,
    web: resolved.type?.web,
    options: resolved.agentOptions,
  };
}
