import type { Failure, FailureKind } from "../../agents/failures.ts";
import type { Agent } from "../../agents/types.ts";
import { isInCodexSandbox } from "../../system/codex_sandbox.ts";
import { type Env, homeDir } from "../../system/context.ts";
import { join } from "../../system/path.ts";
import type { WorkerJob } from "../types.ts";

/** The failures that a caller's sandbox can cause: no login, no network, no writable home. */
const SANDBOX_SYMPTOMS: FailureKind[] = [
  "auth",
  "network",
  "preflight",
  "sandbox_unavailable",
  "storage",
  "worker_error",
];

/** What a caller inside Codex's sandbox must change for a worker to run there. */
export function codexSandboxAdvice(agent: Agent, env: Env): string {
  const home = JSON.stringify(join(homeDir(env) ?? "~", `.${agent.key}`));
  return "The likely cause is Codex's sandbox, in which this ran. Run the command again with escalated " +
    `permissions, or add to ~/.codex/config.toml:\n[sandbox_workspace_write]\nnetwork_access = true\nwritable_roots = [${home}]`;
}

/** Adds to a failure what the caller should do next. */
export async function advise({ agent, cwd, env }: WorkerJob, failure: Failure): Promise<Failure> {
  const account = failure.kind === "auth" ? await agent.account?.({ cwd, env }) : undefined;
  const nextSteps: Partial<Record<FailureKind, string>> = {
    auth: account?.fix ?? `Log in with \`${agent.login}\`, or fix the API key.`,
    rate_limit: failure.resetsAt && `The limit resets at ${failure.resetsAt}.`,
    model_not_found: "Name a model that this account can use.",
    session_not_found: "Check the id, or start a new run with the whole brief.",
  };
  const sandboxed = SANDBOX_SYMPTOMS.includes(failure.kind) && isInCodexSandbox(env);
  const advice = sandboxed ? codexSandboxAdvice(agent, env) : nextSteps[failure.kind];
  return advice ? { ...failure, message: `${failure.message}\n${advice}` } : failure;
}
