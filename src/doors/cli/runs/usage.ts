import { localTime } from "../../../system/calendar.ts";
import { oneLine } from "../../../system/text.ts";
import { formatUsd, type Quota, usage, USAGE_GROUPS, type UsageRow } from "../../../mod.ts";
import { fit } from "../../../system/fit.ts";
import type { FlagTable } from "../../../system/flags.ts";
import { atMost, type Call, type Help, type Reply } from "../command.ts";
import { formatCount } from "../output/describe.ts";
import { warn } from "../output/wrap.ts";

const KEY_WIDTH = 20;

export const flags = {
  by: { value: "KEY", allowed: Object.keys(USAGE_GROUPS), help: "day (default), model, agent or type." },
  since: { value: "WHEN", help: "From a day on: a date such as 2027-01-31, or 7d." },
  here: { help: "Only this repository's runs." },
} satisfies FlagTable;

export const help: Help = {
  usage: "[OPTIONS]",
  about:
    "Adds up tokens and cost over all runs. Measured costs, estimates from list\nprices and a subscription's API equivalent are kept apart.",
  example: "delegate usage --by model --since 7d",
};

function table(by: string, rows: UsageRow[]): string {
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

function quotaLine({ agent, seenAt, windows, limit }: Quota): string {
  const at = (time: string): string => localTime(time).slice(0, 16).replace("T", " ");
  const isOver = (time: string): boolean => Date.parse(time) <= Date.now();
  const parts = windows.map(({ name, usedPercent, resetsAt }) =>
    `${name} ${usedPercent}%${
      !resetsAt ? "" : isOver(resetsAt) ? " (reset since)" : ` until ${at(resetsAt)}`
    }`
  );
  if (limit && !isOver(limit.resetsAt)) parts.push(`limit reached until ${at(limit.resetsAt)}`);
  return parts.length ? `${oneLine(`${agent}, as of ${at(seenAt)}: ${parts.join(", ")}`)}\n` : "";
}

/** `delegate usage`. */
export async function run(
  { words, flags: { by, since, here }, invocation }: Call<typeof flags>,
): Promise<Reply> {
  atMost(0, words, "choose the grouping with --by");
  const value = await usage({ ...invocation, by, since, here, onUnreadable: ({ message }) => warn(message) });
  return {
    value,
    text: (value.rows.length ? table(value.by, [...value.rows, value.total]) : "No runs yet.\n") +
      value.quotas.map(quotaLine).join(""),
  };
}
