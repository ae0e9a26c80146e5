import type { Failure, FailureKind } from "../../agents/failures.ts";
import type { Agent } from "../../agents/types.ts";
import { isInCodexSandbox } from "../../system/codex_sandbox.ts";
import { homeDir } from "../../system/files.ts";
import { join } from "../../system/path.ts";
import type { Task } from "../types.ts";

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
export function codexSandboxAdvice(agent: Agent): string {
  const home = JSON.stringify(join(homeDir() ?? "~", `.${agent.key}`));
  return "The likely cause is Codex's sandbox, in which this ran. Run the command again with escalated " +
    `permissions, or add to ~/.codex/config.toml:\n[sandbox_workspace_write]\nnetwork_access = true\nwritable_roots = [${home}]`;
}

/** Adds to a failure what the caller should do next. */
export function advise({ agent, cwd }: Task, failure: Failure): Failure {
  const nextSteps: Partial<Record<FailureKind, string>> = {
    auth: (failure.kind === "auth" && agent.loginAdvice?.(cwd)) ||
      `Log in with \`${agent.login}\`, or fix the API key.`,
    rate_limit: failure.resetsAt && `The limit resets at ${failure.resetsAt}.`,
    model_not_found: "Name a model that this account can use.",
    session_not_found: "Check the id, or start a new run with the whole brief.",
  };
  const sandboxed = SANDBOX_SYMPTOMS.includes(failure.kind) && isInCodexSandbox();
  const advice = sandboxed ? codexSandboxAdvice(agent) : nextSteps[failure.kind];
  return advice ? { ...failure, message: `${failure.message}\n${advice}` } : failure;
}
