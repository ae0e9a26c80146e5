// A run in words.
import { splitSections } from "../../../markdown/sections.ts";
import { bodyOf, sectionNamed } from "../../../markdown/summary.ts";
import { type Check, costOf, excerptOf, formatUsd, paidTurns, type Run, type Turn } from "../../../mod.ts";
import { formatDuration } from "../../../system/duration.ts";
import { stat } from "../../../system/files.ts";
import { encode, oneLine } from "../../../system/text.ts";

const MAX_FILES = 30;
const MAX_SECTION = 4000;
/** For all failed checks together, with their headlines. */
const CHECK_BYTES = 1500;
/** So many new files in one directory were hardly written by hand. */
const BULK_FILES = 1000;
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

/** The directories that stand for their files, where there are too many to list: the fullest first, and each as deep as it can be. */
function crowdedDirectories(paths: string[]): Map<string, number> {
  const summed = new Map<string, number>();
  let rest = paths;
  while (rest.length + summed.size > MAX_FILES) {
    const counts = new Map<string, number>();
    for (const path of rest) {
      for (let end = path.indexOf("/"); end >= 0; end = path.indexOf("/", end + 1)) {
        counts.set(path.slice(0, end + 1), (counts.get(path.slice(0, end + 1)) ?? 0) + 1);
      }
    }
    const most = counts.values().reduce((a, b) => Math.max(a, b), 0);
    if (most < 2 || summed.size >= MAX_FILES / 2) break;
    const [directory, count] = [...counts].filter(([, count]) => count >= most * 0.9).reduce((a, b) =>
      b[0].length > a[0].length ? b : a
    );
    summed.set(directory, count);
    rest = rest.filter((path) => !path.startsWith(directory));
  }
  return summed;
}

/** A line for each changed file, with its line counts, and one for each directory that has too many. */
export function changeLines({ changes, lineCounts }: Pick<Run, "changes" | "lineCounts">): string[] {
  const summed = [...crowdedDirectories(changes?.map(({ path }) => path) ?? [])];
  const single = [...changes?.entries() ?? []].filter(([, { path }]) =>
    !summed.some(([directory]) => path.startsWith(directory))
  );
  const lines = single.slice(0, MAX_FILES).map(([at, { kind, path, from }]) => {
    const counts = lineCounts[at] ? `+${lineCounts[at].added} -${lineCounts[at].removed}` : "binary";
    return `${LETTERS[kind]} ${from ? `${from} -> ` : ""}${path}  ${counts}`;
  });
  return [
    ...lines,
    ...summed.map(([directory, count]) => `  ${directory}  ${count} files`),
    ...single.length > MAX_FILES ? [`… and ${single.length - MAX_FILES} more files`] : [],
    ...summed.filter(([, count]) => count >= BULK_FILES).map(([directory]) =>
      `warning: should git ignore ${directory}?`
    ),
  ].map((line) => line.replaceAll("\n", "␊"));
}

/** Each check's verdict and, for those that failed, the lines that name and explain that. */
export function checkLines(checks: Check[]): string[] {
  const share = CHECK_BYTES / checks.filter(({ exitCode }) => exitCode !== 0).length;
  return checks.flatMap(({ command, exitCode, output, log }) => {
    if (exitCode === 0) return [`check passed: ${oneLine(command)}`];
    const head = `check failed (exit ${exitCode}): ${oneLine(command)}`;
    const foot = log ? [`  log: ${log}`] : [];
    const lines = excerptOf(output, Math.max(share / 3, share - encode(`${head} ${foot} `).length));
    const isWhole = !log || (stat(log)?.size ?? 0) <= encode(`${lines.join("\n")}\n`).length;
    return [head, ...lines.map((line) => `  ${line}`), ...isWhole ? [] : foot];
  });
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
