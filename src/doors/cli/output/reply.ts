import type { StoredRun } from "../../../store/read.ts";
import type { RunRecord, Status } from "../../../store/record.ts";
import { readText } from "../../../system/files.ts";
import { join } from "../../../system/path.ts";
import { paint } from "../../../system/terminal.ts";
import { wrapped } from "./wrap.ts";
import { oneLine, printable } from "../../../system/text.ts";
import type { Reply } from "../command.ts";
import {
  changeLines,
  checkLines,
  elapsed,
  questionOf,
  reportLines,
  spending,
  workerName,
} from "./describe.ts";
import { attemptsOfTasks, taskLines } from "./describe_tasks.ts";

/** The exit code for each status. 2 is a refusal, before any run. */
export const EXIT_CODES: Record<Status, number> = {
  completed: 0,
  failed: 1,
  partial: 3,
  needs_input: 4,
  lost: 5,
  running: 75,
  timeout: 124,
  cancelled: 130,
};

/** A status, coloured on a terminal. */
export function paintStatus(status: string): string {
  return paint(
    /^completed/.test(status) ? "green" : /^(running|partial|needs_input)/.test(status) ? "yellow" : "red",
    status,
  );
}

/** A run as `--json` gives it. */
export function runValue({ record, dir }: StoredRun): object {
  const { version: _version, settings: _settings, attempts, ...fields } = record;
  return {
    ...fields,
    question: record.status === "needs_input" ? questionOf(record, reportOf(dir)) : null,
    attempts: attempts.map(({ reportedUsage: _totals, logStart: _start, ...attempt }) => attempt),
    dir,
  };
}

/** A run's whole report; empty if it gave none. */
export function reportOf(dir: string): string {
  return readText(join(dir, "report.md")) ?? "";
}

function nextStep(
  { id, status, applied, changes, worktree, sessionId, tasks, waitingFor }: RunRecord,
): string[] {
  if (status === "running") {
    return [...waitingFor ? [`waiting for: ${waitingFor}`] : [], `next: delegate wait ${id}`];
  }
  if (status === "lost" && tasks) return ["Its supervisor died. Running the file again does what is left."];
  if (status === "lost") {
    return [
      `Its supervisor died, so its changes are unknown: see git status${worktree ? ` in ${worktree}` : ""}.`,
    ];
  }
  if (status === "needs_input") return [`answer: delegate followup ${id} "…"`];
  if (!applied && changes?.length) return [`not in the checkout: delegate diff ${id}, then apply`];
  return sessionId && (status === "cancelled" || status === "timeout")
    ? [`go on with: delegate followup ${id} "continue"`]
    : [];
}

function runText({ record, dir }: StoredRun): string {
  const { id, status, attempts, error, warnings, checks, changes, enforcedBy, access, finishedAt } = record;
  const { tasks } = record;
  const spent = spending(tasks ? { ...record, attempts: attemptsOfTasks(dir, tasks) } : record);
  const facts = [id, workerName(record), elapsed(record), spent].filter(Boolean).join("  ");
  const lines = [
    // A failure's message is often the worker's only one.
    ...tasks
      ? taskLines(tasks)
      : finishedAt && !(error?.message.includes(record.summary))
      ? reportLines(record, reportOf(dir))
      : [],
    ...changeLines(record),
    ...finishedAt && !changes && attempts.length
      ? [
        `changes unknown: ${
          record.repo
            ? `see git status${record.worktree ? ` in ${record.worktree}` : ""}`
            : "not a git repository"
        }`,
      ]
      : [],
    ...checks.flatMap(checkLines),
    ...attempts.length > 1
      ? [
        `attempts: ${
          attempts.map((turn) => workerName(turn) + (turn.error ? ` (${turn.error.kind})` : "")).join(", ")
        }`,
      ]
      : [],
    ...error && error.kind !== "checks_failed" && status !== "cancelled"
      ? [`error (${error.kind}): ${error.message}`]
      : [],
    ...finishedAt && attempts.length && !enforcedBy && !error
      ? [`access: ${access}, enforced by nothing`]
      : [],
    ...warnings.map((warning) => `warning: ${oneLine(warning, 1000)}`),
    ...nextStep(record),
  ];
  return `${
    paintStatus(status) +
    wrapped(printable([`${status}  ${facts}`, ...lines].join("\n"))).slice(status.length)
  }\n`;
}

/** What `run`, `wait` and `status` say of one run. */
export function runReply(run: StoredRun): Reply {
  return { value: runValue(run), text: runText(run), exitCode: EXIT_CODES[run.record.status] };
}
