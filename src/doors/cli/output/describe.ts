// A run in words.
import { splitSections } from "../../../markdown/sections.ts";
import { bodyOf, sectionNamed } from "../../../markdown/summary.ts";
import { type Check, costOf, formatUsd, paidTurns, type Run, type Turn } from "../../../mod.ts";
import { formatDuration } from "../../../system/duration.ts";
import { oneLine } from "../../../system/text.ts";

const MAX_FILES = 30;
const MAX_SECTION = 4000;
const CHECK_LINES = 10;
const LETTERS = { added: "A", modified: "M", deleted: "D", renamed: "R" };

/** A count such as 950, 12.3k or 1.2M. */
export function formatCount(count: number): string {
  return count < 1000
    ? String(count)
    : count < 999_950
    ? `${(count / 1e3).toFixed(1)}k`
    : `${(count / 1e6).toFixed(1)}M`;
}

/** The CLI and the model. */
export function workerName({ agent, model }: Pick<Turn, "agent" | "model">): string {
  return model?.startsWith(`${agent}:`) ? model : model ? `${agent}:${model}` : agent;
}

/** How long a run took, or has taken so far. Empty for a lost one. */
export function elapsed({ startedAt, finishedAt, status }: Run): string {
  return status === "lost"
    ? ""
    : formatDuration((finishedAt ? Date.parse(finishedAt) : Date.now()) - Date.parse(startedAt));
}

/** The cost and the tokens; empty where neither is known. */
export function spending(run: Run): string {
  const [attempts, { usage }] = [paidTurns(run), run];
  const costs = attempts.map(costOf).filter((cost) => cost !== undefined);
  const amounts = Object.entries({ measured: "", api_equivalent: " API equivalent", estimated: " estimated" })
    .flatMap(([kind, label]) => {
      const own = costs.filter((cost) => cost.kind === kind);
      return own.length ? formatUsd(own.reduce((total, { usd }) => total + usd, 0)) + label : [];
    });
  const unpriced = attempts.some((attempt) => attempt.usage && !costOf(attempt));
  const tokens = (usage?.inputTokens ?? 0) + (usage?.outputTokens ?? 0);
  return [
    [...amounts, ...unpriced ? ["cost unknown"] : []].join(" + "),
    tokens && `${formatCount(tokens)} tokens`,
  ].filter(Boolean).join(", ");
}

/** A line for each changed file, with its line counts. */
export function changeLines({ changes, lineCounts }: Pick<Run, "changes" | "lineCounts">): string[] {
  const lines = (changes ?? []).slice(0, MAX_FILES).map(({ kind, path, from }, at) => {
    const counts = lineCounts[at] ? `+${lineCounts[at].added} -${lineCounts[at].removed}` : "binary";
    return `${LETTERS[kind]} ${from ? `${from} -> ` : ""}${path}  ${counts}`.replaceAll("\n", "␊");
  });
  return changes && changes.length > MAX_FILES
    ? [...lines, `… and ${changes.length - MAX_FILES} more files`]
    : lines;
}

/** A check's verdict and, if it failed, the end of its output. */
export function checkLines({ command, exitCode, output }: Check): string[] {
  if (exitCode === 0) return [`check passed: ${oneLine(command)}`];
  const tail = output.replace(/\x1b\[[\d;]*m/g, "").split("\n").filter((line) => line.trim()).slice(
    -CHECK_LINES,
  );
  return [
    `check failed (exit ${exitCode}): ${oneLine(command)}`,
    ...tail.map((line) => `  ${line.slice(0, 300)}`),
  ];
}

/** The summary, the sections that are this run's point, and the way to the rest. */
export function reportLines({ id, summary, status, access }: Run, report: string): string[] {
  const sections = splitSections(report).filter((section) => bodyOf(section));
  if (!sectionNamed(sections, "Summary")) {
    return [summary, ...report.trim().length > summary.length ? [`more: delegate show ${id}`] : []].filter(
      Boolean,
    );
  }
  const wanted = [
    ...access === "read" ? ["Findings"] : [],
    "Question",
    "Questions",
    "Blockers",
    ...status === "completed" ? [] : ["Error"],
  ];
  const shown = wanted.flatMap((name) => sectionNamed(sections, name) ?? []).filter(({ text }) =>
    text.length <= MAX_SECTION
  );
  // The worker's own list of files is no news beside ours.
  const rest = sections.filter((section) =>
    section.level && !/^changed files$/i.test(section.title) && !shown.includes(section) &&
    !bodyOf(section).startsWith(summary)
  );
  const titles = oneLine(rest.map(({ title }) => title).join(", "), 200);
  return [
    summary,
    ...shown.map((section) => `${section.title}:\n${bodyOf(section)}`),
    ...titles ? [`more: delegate show ${id} SECTION (${titles})`] : [],
  ];
}
