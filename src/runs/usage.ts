// Tokens and cost, added up over runs.
import { totalOf } from "../engine/attempts.ts";
import { allQuotas, type Quota } from "../store/quota.ts";
import { readRuns, type RunQuery } from "../store/read.ts";
import type { Attempt, RunRecord } from "../store/record.ts";
import { DAY_MS, localTime } from "../system/calendar.ts";
import { DelegateError } from "../system/errors.ts";
import { quote } from "../system/text.ts";
import { costOf } from "./cost.ts";
import { rootOf } from "./find.ts";

/** One worker turn, and the run that it was in. */
interface Turn {
  record: RunRecord;
  attempt: Attempt;
}

/** What a group of turns used. Null is unknown, not zero. */
export interface UsageRow {
  key: string;
  runs: number;
  inputTokens: number | null;
  cachedInputTokens: number | null;
  outputTokens: number | null;
  measuredUsd: number | null;
  estimatedUsd: number | null;
  apiEquivalentUsd: number | null;
  /** The runs with a turn whose cost is in none of the three. */
  unknownCostRuns: number;
  /** The runs with a turn whose tokens are missing from the counts. */
  unknownTokenRuns: number;
}

function localDay(time: string | number): string {
  return localTime(time).slice(0, 10);
}

export const USAGE_GROUPS: Record<string, (turn: Turn) => string> = {
  day: ({ record }) => localDay(record.startedAt),
  model: ({ attempt: { agent, model, reportedModel } }) =>
    model?.replace(`${agent}:`, "").split("@")[0] || reportedModel || `${agent} default`,
  agent: ({ attempt }) => attempt.agent,
  type: ({ record }) => record.type ?? "none",
};

function firstDay(since: string | undefined): string {
  if (since === undefined) return "";
  if (/^[1-9]\d{0,3}d$/.test(since)) return localDay(Date.now() - (parseInt(since) - 1) * DAY_MS);
  if (/^\d{4}-\d\d-\d\d$/.test(since) && Date.parse(since)) return since;
  throw new DelegateError(
    `invalid --since ${quote(since)}: use a date such as 2027-01-31, or a number of days such as 7d`,
  );
}

function rowOf(key: string, turns: Turn[]): UsageRow {
  const total = (figure: (turn: Turn, at: number) => unknown): number | null => totalOf(turns.map(figure));
  const runs = (some: Turn[]): number => new Set(some.map(({ record }) => record)).size;
  const costs = turns.map(({ attempt }) => costOf(attempt));
  const usd = (kind: string): number | null => total((_, at) => costs[at]?.kind === kind && costs[at].usd);
  return {
    key,
    runs: runs(turns),
    inputTokens: total(({ attempt }) => attempt.usage?.inputTokens),
    cachedInputTokens: total(({ attempt }) => attempt.usage?.cachedInputTokens),
    outputTokens: total(({ attempt }) => attempt.usage?.outputTokens),
    measuredUsd: usd("measured"),
    estimatedUsd: usd("estimated"),
    apiEquivalentUsd: usd("api_equivalent"),
    unknownCostRuns: runs(turns.filter((_, at) => !costs[at])),
    unknownTokenRuns: runs(turns.filter(({ attempt: { usage } }) => (usage?.outputTokens ?? null) === null)),
  };
}

/** Which runs to count, and how to group them. */
export interface UsageOptions extends Omit<RunQuery, "root"> {
  /** One of `USAGE_GROUPS`. Default: `day`. */
  by?: string;
  /** A date such as 2027-01-31, or a number of days such as 7d. */
  since?: string;
  /** Only this repository's runs. */
  here?: boolean;
}

/** Adds up the tokens and the cost of runs. */
export async function usage(
  options: UsageOptions,
): Promise<{ by: string; rows: UsageRow[]; total: UsageRow; quotas: Quota[] }> {
  const { by = "day" } = options;
  const since = firstDay(options.since);
  const turns: Turn[] = [];
  for (const { record } of readRuns({ ...options, root: options.here ? await rootOf(options) : undefined })) {
    if (localDay(record.startedAt) < since) break;
    // A CLI that was missing asked nothing of a model.
    turns.push(
      ...record.attempts.filter(({ error }) => error?.kind !== "cli_missing").map((attempt) => ({
        record,
        attempt,
      })),
    );
  }
  const rows = Array.from(Map.groupBy(turns, USAGE_GROUPS[by]), ([key, group]) => rowOf(key, group)).sort((
    a,
    b,
  ) => a.key < b.key ? -1 : 1);
  const total = rowOf("total", turns);
  return { by, rows, total, quotas: allQuotas(options) };
}
