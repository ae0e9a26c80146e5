// A subscription's limits: noting them, passing over a CLI that has reached one, and sleeping until one ends.
import type { Failure } from "../agents/failures.ts";
import { hasQuotas, readQuota, saveQuota } from "../store/quota.ts";
import { updateRecord } from "../store/write.ts";
import { bestEffort } from "../system/errors.ts";
import { keyFor } from "../system/key.ts";
import { awakeMs } from "../system/timers.ts";
import { fallBack } from "./next_turn.ts";
import type { WorkerRun } from "./run.ts";
import type { WorkerJob } from "./types.ts";

/** A window with a longer name holds for some models only. */
const FOR_ALL_MODELS = /^\d+[hd]$/;
/** The wall clock is read this often, since a timer stands still while the machine sleeps. */
const WAKE_MS = 5000;

/** A limit belongs to a login: with another home or an API key, the same CLI may still serve. */
async function loginOf(job: WorkerJob): Promise<string> {
  const { agent, env } = job;
  const credential = (await agent.account?.(job))?.credentials.find(({ present }) => present);
  return `${agent.key}-${keyFor(`${env[agent.homeVariable ?? ""]} ${credential?.source}/login`)}.json`;
}

/** Keeps what a turn showed of its login's quota. */
export async function noteQuota(
  { job, store, outcome: { transcript } }: WorkerRun,
  error?: Failure,
): Promise<void> {
  const limit = error?.kind === "rate_limit" && error.resetsAt
    ? { model: job.model ?? null, resetsAt: error.resetsAt }
    : undefined;
  if (!limit && !transcript.quota && (error || !hasQuotas(store))) return;
  const login = await loginOf(job);
  const known = bestEffort(() => readQuota(store, login));
  if (!limit && !transcript.quota && !known?.limit) return;
  const windows = transcript.quota ?? known?.windows ?? [];
  bestEffort(() =>
    saveQuota(store, login, { agent: job.agent.key, seenAt: new Date().toISOString(), windows, limit })
  );
}

async function exhaustedUntil({ job, store }: WorkerRun): Promise<string | undefined> {
  const login = await loginOf(job);
  const { limit, windows = [] } = bestEffort(() => readQuota(store, login)) ?? {};
  const holds = limit?.model === (job.model ?? null) ||
    windows.some(({ name, usedPercent }) => usedPercent >= 100 && FOR_ALL_MODELS.test(name));
  return limit && holds && Date.parse(limit.resetsAt) > Date.now() ? limit.resetsAt : undefined;
}

/** Moves the job past the workers that are known to be exhausted. The last one is always tried. */
export async function passOverExhausted(run: WorkerRun): Promise<void> {
  const { record } = run.outcome;
  for (let until; run.job.fallbacks?.length && !run.job.session && (until = await exhaustedUntil(run));) {
    record.warnings.push(`${run.job.agent.title} was passed over: its usage limit holds until ${until}.`);
    run.job = fallBack(run.job, record);
  }
}

/** The end of the limit that a turn ran into, if the run is to wait for that. */
export function resetToAwait(
  { job, deadline = Infinity, outcome: { record } }: WorkerRun,
  error?: Failure,
): string | undefined {
  if (!job.waitForReset || error?.kind !== "rate_limit") return undefined;
  const { resetsAt } = error;
  const obstacle = !resetsAt
    ? "the CLI did not say when the limit ends"
    : resetsAt === record.attempts.at(-2)?.error?.resetsAt
    ? "the limit holds past its end"
    : Date.parse(resetsAt) - Date.now() > deadline - awakeMs() && "the limit outlasts --timeout";
  if (obstacle) record.warnings.push(`The run did not wait for a reset: ${obstacle}.`);
  return obstacle ? undefined : resetsAt;
}

/** Sleeps until a time, or until the run is cancelled. */
export async function sleepUntil(
  { signal, outcome: { record, dir } }: WorkerRun,
  time: string,
): Promise<void> {
  const note = (resumesAt?: string): void => {
    const waitingFor = resumesAt && `the usage limit to end, at ${resumesAt}`;
    bestEffort(() => updateRecord(dir, record, { resumesAt, waitingFor }));
  };
  note(time);
  // A time is given to the second, and may have been rounded down.
  for (let left; !signal.aborted && (left = Date.parse(time) + 1000 - Date.now()) > 0;) {
    const { promise, resolve } = Promise.withResolvers<unknown>();
    const timer = setTimeout(resolve, Math.min(left, WAKE_MS));
    signal.addEventListener("abort", resolve);
    await promise;
    signal.removeEventListener("abort", resolve);
    clearTimeout(timer);
  }
  note();
}
