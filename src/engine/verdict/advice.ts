import type { Failure, FailureKind } from "../../agents/failures.ts";
import { cliLogins } from "../../confine/credential_places.ts";
import { placeFinder } from "../../confine/places.ts";
import { callerSandboxAdvice } from "../../system/caller_sandbox.ts";
import { shellWord } from "../../system/text.ts";
import type { WorkerJob } from "../types.ts";
import { depthIn } from "../worker/environment.ts";

/** The failures that a caller's sandbox can cause: no login, no network, no writable home. */
const SANDBOX_SYMPTOMS: FailureKind[] = [
  "auth",
  "network",
  "preflight",
  "sandbox_unavailable",
  "storage",
  "worker_error",
];

/** What the run above must be given, for its worker to start this CLI. */
async function nestedAdvice(job: WorkerJob): Promise<string> {
  const { agent, env } = job;
  const { state = [], hosts = [], variables = [] } = await agent.footprint?.(job) ?? {};
  const names = hosts.map((host) => URL.parse(host)?.hostname || host);
  const flags = [
    ...(names.length ? names : ["ITS_MODEL_HOST"]).map((host) => `--allow-net ${host}`),
    ...placeFinder(env)(cliLogins()[agent.key] ?? []).map((path) => `--allow-read ${shellWord(path)}`),
    ...state.map((dir) => `--allow-write ${shellWord(dir)}`),
  ];
  return `This ran in a worker, whose sandbox is the likely cause. Give that worker's run ${
    flags.join(" ")
  }, ` +
    `and --keep-env ${variables[0] ?? "NAME"} if ${agent.title} logs in with a key.`;
}

/** Adds to a failure what the caller should do next. */
export async function advise(job: WorkerJob, failure: Failure): Promise<Failure> {
  const { agent, cwd, env } = job;
  const account = failure.kind === "auth" ? await agent.account?.({ cwd, env }) : undefined;
  const nextSteps: Partial<Record<FailureKind, string>> = {
    auth: account?.fix ?? `Log in with \`${agent.login}\`, or fix the API key.`,
    rate_limit: failure.resetsAt && `The limit resets at ${failure.resetsAt}.`,
    model_not_found: "Name a model that this account can use.",
    session_not_found: "Check the id, or start a new run with the whole brief.",
  };
  const ofSandbox = SANDBOX_SYMPTOMS.includes(failure.kind) &&
    (depthIn(env) > 0 ? await nestedAdvice(job) : callerSandboxAdvice(env));
  const advice = ofSandbox || nextSteps[failure.kind];
  return advice ? { ...failure, message: `${failure.message}\n${advice}` } : failure;
}
