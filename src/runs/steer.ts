// Sends a message to a live run's worker.
import { isRead, post, withdraw } from "../store/inbox.ts";
import { entriesOfMembers, isLive, readRecord, type RunEntry } from "../store/read.ts";
import { type MemberState, sideBySideIn } from "../store/record.ts";
import type { Context } from "../system/context.ts";
import { DelegateError } from "../system/errors.ts";
import { sleep } from "../system/timers.ts";
import { findRun } from "./find.ts";

const POLL_MS = 50;

/** How long to wait for the worker. After `timeoutMs` the message is left for it; `signal` takes it back. */
export interface SteerOptions extends Context {
  signal?: AbortSignal;
  timeoutMs?: number;
}

/** Whether a run's worker got the message before the run ended, or the time was up. */
async function deliver(
  { id, dir }: RunEntry,
  text: string,
  { signal, timeoutMs = Infinity }: SteerOptions,
): Promise<boolean> {
  const [message, end] = [post(dir, text), Date.now() + timeoutMs];
  while (!isRead(dir, message) && isLive(dir) && Date.now() < end) {
    const resumesAt = readRecord(dir)?.resumesAt;
    if (resumesAt || signal?.aborted) {
      withdraw(dir, message);
      const reason = resumesAt
        ? `run ${id} sleeps until ${resumesAt}: steer it after that`
        : "stopped before the worker confirmed the message";
      throw new DelegateError(reason, "unavailable");
    }
    await sleep(POLL_MS);
  }
  return isRead(dir, message);
}

/**
 * Gives a live run's worker, or each of those that work side by side for it, a message. Settles once they have it.
 * @throws {DelegateError} which says why none ever will.
 */
export async function steer(
  ref: string,
  text: string,
  options: SteerOptions,
): Promise<{ id: string; delivered: boolean }> {
  if (!text?.trim()) throw new DelegateError("the message is empty: say what the worker should know");
  const run = await findRun(ref, options);
  const { id, dir } = run;
  let { record } = run;
  const members = (): MemberState[] | undefined => sideBySideIn(record);
  // Members are recorded as they start.
  while (
    record.status === "running" &&
    (members()?.length === 0 || members()?.some((it) => !it.runId && it.status === "running"))
  ) {
    await sleep(POLL_MS);
    record = readRecord(dir)!;
  }
  if (record.status !== "running") {
    throw new DelegateError(`run ${id} has ended: use delegate followup ${id}`);
  }
  if (record.tasks) {
    throw new DelegateError(
      `run ${id} is a batch: steer a task by its run, which delegate status ${id} names`,
    );
  }
  if (!record.steerable) {
    throw new DelegateError(`run ${id} was not started by delegate run, so it cannot be steered`);
  }
  const targets = members() ? entriesOfMembers(members()!, dir) : [run];
  const delivered = (await Promise.all(targets.map((target) => deliver(target, text, options)))).includes(
    true,
  );
  if (delivered || targets.some(({ dir }) => isLive(dir))) return { id, delivered };
  throw new DelegateError(
    `run ${id} ended before its worker got the message: use delegate followup ${id}`,
    "unavailable",
  );
}
