// The workers of a request besides its first: fallbacks, rivals, fellow reviewers, and one to escalate to.
import type { Defaults } from "../config/defaults/schema.ts";
import { VALUE_RULES } from "../config/rules.ts";
import type { ResolvedSettings, RunSettings, Worker } from "../store/request.ts";
import { DelegateError } from "../system/errors.ts";
import { checkValue } from "../system/flags.ts";
import { parseWorker } from "./choose_worker.ts";

const MAX_SIDE_BY_SIDE = 8;

/** Each list may hold several names. A comma inside brackets belongs to a model's name. */
function parseWorkers(lists: string[]): Promise<Worker[]> {
  const names = lists.flatMap((list) => list.split(/,(?![^[]{0,200}\])/));
  return Promise.all(names.map((name) => parseWorker(name.trim())));
}

function countIn(lists: string[]): number | undefined {
  return lists.length === 1 && Number(lists[0]) || undefined;
}

async function attemptsFor(bestOf: NonNullable<RunSettings["bestOf"]>, worker: Worker): Promise<Worker[]> {
  const lists = [bestOf].flat().map(String);
  for (const list of lists) checkValue("--best-of", VALUE_RULES.bestOf, list);
  const count = countIn(lists);
  return count ? Array(count).fill(worker) : await parseWorkers(lists);
}

/**
 * Every worker of a request. `worker` is the one that was chosen for it alone. The defaults' best-of and escalation
 * are only for a run that `canCompete`, and their list yields to a worker that is named.
 */
export async function workersFor(
  asked: RunSettings,
  worker: Worker,
  configured: Defaults,
  canCompete: boolean,
): Promise<Pick<ResolvedSettings, "worker" | "fallbacks" | "sideBySide" | "escalation">> {
  const isAfresh = !asked.interactive && !asked.follows && !asked.session && !asked.resumeLast;
  const usual = isAfresh && canCompete ? configured : {};
  const yields = (asked.agent || asked.model || asked.lane) && !countIn(usual.bestOf ?? []);
  const { fallback = isAfresh ? configured.fallback : undefined, escalate = usual.escalate, by } = asked;
  const { bestOf = yields ? undefined : usual.bestOf } = asked;
  const all = by ? await parseWorkers(by) : bestOf === undefined ? [] : await attemptsFor(bestOf, worker);
  if (all.length > MAX_SIDE_BY_SIDE) {
    throw new DelegateError(`at most ${MAX_SIDE_BY_SIDE} workers can work side by side`);
  }
  return {
    worker: all[0] ?? worker,
    sideBySide: all.length > 1 ? all : undefined,
    fallbacks: fallback && await parseWorkers(fallback),
    escalation: escalate ? await parseWorker(escalate) : undefined,
  };
}
