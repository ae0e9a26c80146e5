import { sum } from "../../../agents/shared/common.ts";
import { readRuns } from "../../../store/read.ts";
import type { Attempt, RunRecord } from "../../../store/record.ts";
import { DAY_MS, localTime } from "../../../system/calendar.ts";
import { UserError } from "../../../system/errors.ts";
import { fit } from "../../../system/fit.ts";
import type { FlagTable } from "../../../system/flags.ts";
import { quote } from "../../../system/text.ts";
import { atMost, currentPlace } from "../../../runs/find.ts";
import type { Call, Help, Reply } from "../command.ts";
import { costOf, formatCount, formatUsd } from "../output/describe.ts";

const KEY_WIDTH = 20;

/** One worker turn, and the run that it was in. */
interface Turn {
  record: RunRecord;
  attempt: Attempt;
}

/** What a group of turns used. Null is unknown, not zero. */
interface Row {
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

const GROUPS: Record<string, (turn: Turn) => string> = {
  day: ({ record }) => localDay(record.startedAt),
  model: ({ attempt: { agent, model, reportedModel } }) =>
    model?.replace(`${agent}:`, "").split("@")[0] || reportedModel || `${agent} default`,
  agent: ({ attempt }) => attempt.agent,
  type: ({ record }) => record.type ?? "none",
};

export const flags: FlagTable = {
  by: { value: "KEY", allowed: Object.keys(GROUPS), help: "day (default), model, agent or type." },
  since: { value: "WHEN", help: "From a day on: a date such as 2027-01-31, or 7d." },
  here: { help: "Only this repository's runs." },
};

export const help: Help = {
  usage: "[OPTIONS]",
  about:
    "Adds up tokens and cost over all runs. Measured costs, estimates from list\nprices and a subscription's API equivalent are kept apart.",
  example: "delegate usage --by model --since 7d",
};

function firstDay(since: string | undefined): string {
  if (since === undefined) return "";
  if (/^[1-9]\d{0,3}d$/.test(since)) return localDay(Date.now() - (parseInt(since) - 1) * DAY_MS);
  if (/^\d{4}-\d\d-\d\d$/.test(since) && Date.parse(since)) return since;
  throw new UserError(
    `invalid --since ${quote(since)}: use a date such as 2027-01-31, or a number of days such as 7d`,
  );
}

function rowOf(key: string, turns: Turn[]): Row {
  const total = (figure: (turn: Turn, at: number) => unknown): number | null => {
    const value = turns.reduce<number | null>((so, turn, at) => sum(so, figure(turn, at)), null);
    return value && Number(value.toFixed(9));
  };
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

function table(by: string, rows: Row[]): string {
  const shown = (format: (value: number) => string) => (value: number | null): string =>
    value === null ? "-" : format(value);
  const cells = [
    [by, "runs", "in", "out", "measured", "estimate", "API eq.", "unpriced"],
    ...rows.map((row) => [
      fit(row.key, KEY_WIDTH),
      String(row.runs),
      ...[row.inputTokens, row.outputTokens].map(
        shown((count) => formatCount(count) + (row.unknownTokenRuns ? "+" : "")),
      ),
      ...[row.measuredUsd, row.estimatedUsd, row.apiEquivalentUsd].map(shown(formatUsd)),
      String(row.unknownCostRuns),
    ]),
  ];
  const widths = cells[0].map((_, at) => cells.reduce((most, line) => Math.max(most, line[at].length), 0));
  return cells.map((line) =>
    `${line.map((cell, at) => at ? cell.padStart(widths[at]) : cell.padEnd(widths[at])).join("  ")}\n`
  ).join("");
}

/** `delegate usage`. */
export async function run({ words, flags }: Call): Promise<Reply> {
  atMost(0, words, "choose the grouping with --by");
  const by = flags.by as string | undefined ?? "day";
  const since = firstDay(flags.since as string | undefined);
  const turns: Turn[] = [];
  for (const { record } of readRuns(flags.here ? await currentPlace() : undefined)) {
    if (localDay(record.startedAt) < since) break;
    // A CLI that was missing asked nothing of a model.
    turns.push(
      ...record.attempts.filter(({ error }) => error?.kind !== "cli_missing").map((attempt) => ({
        record,
        attempt,
      })),
    );
  }
  const rows = Array.from(Map.groupBy(turns, GROUPS[by]), ([key, group]) => rowOf(key, group)).sort((a, b) =>
    a.key < b.key ? -1 : 1
  );
  const total = rowOf("total", turns);
  return { value: { by, rows, total }, text: rows.length ? table(by, [...rows, total]) : "No runs yet.\n" };
}
