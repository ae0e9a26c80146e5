import { reportOf, type Run, type Status } from "../../../mod.ts";
import { paint } from "../../../system/terminal.ts";
import { wrapped } from "./wrap.ts";
import { oneLine, printable } from "../../../system/text.ts";
import type { Reply } from "../command.ts";
import { changeLines, checkLines, elapsed, reportLines, spending, workerName } from "./describe.ts";
import { findingLines, scopeLines } from "./describe_review.ts";
import { memberLines, taskLines } from "./describe_members.ts";

/** The exit code for each status. 2 is a refusal, before any run. */
export const STATUS_EXIT_CODES: Record<Status, number> = {
  completed: 0,
  failed: 1,
  partial: 3,
  needs_input: 4,
  lost: 5,
  unproven: 6,
  running: 75,
  timeout: 124,
  cancelled: 130,
};

/** A status, coloured on a terminal. */
export function paintStatus(status: string): string {
  return paint(
    /^completed/.test(status)
      ? "green"
      : /^(running|partial|needs_input|unproven)/.test(status)
      ? "yellow"
      : "red",
    status,
  );
}

function nextStep(
  { id, status, applied, changes, sessionId, tasks, waitingFor, access, branch }: Run,
): string[] {
  if (status === "running") {
    return [...waitingFor ? [`waiting for: ${waitingFor}`] : [], `next: delegate wait ${id}`];
  }
  if (status === "lost" && tasks) return ["Its supervisor died. Running the file again does what is left."];
  if (status === "lost") return [`Its supervisor died. To see what it changed: delegate diff ${id}`];
  if (status === "needs_input") return [`answer: delegate followup ${id} "…"`];
  if (branch) return [`on the branch ${branch}`];
  if (!applied && changes?.length && access !== "read") {
    return [`not in the checkout: delegate diff ${id}, then apply`];
  }
  return sessionId && (status === "cancelled" || status === "timeout")
    ? [`go on with: delegate followup ${id} "continue"`]
    : [];
}

function runText(run: Run): string {
  const { id, status, attempts, error, warnings, checks, changes, enforcedBy, access, finishedAt } = run;
  const { tasks } = run;
  const spent = spending(run);
  const facts = [id, run.name, workerName(run), elapsed(run), spent].filter(Boolean).join("  ");
  const lines = [
    ...run.reviewed ? scopeLines(run.reviewed) : [],
    // A failure's message is often the worker's only one.
    ...tasks
      ? taskLines(tasks)
      : run.findings
      ? findingLines(run)
      : finishedAt && !(error?.message.includes(run.summary))
      ? reportLines(run, reportOf(run))
      : [],
    ...changeLines(run),
    ...finishedAt && !changes && attempts.length
      ? [
        `changes unknown: ${
          run.repo ? `see git status${run.worktree ? ` in ${run.worktree}` : ""}` : "not a git repository"
        }`,
      ]
      : [],
    ...checkLines(checks),
    ...memberLines(run),
    ...finishedAt && !error && access !== "read" && changes?.length && !checks.length &&
        run.status !== "needs_input"
      ? ["not checked: pass --verify, or run delegate init"]
      : [],
    ...attempts.length > 1
      ? [
        `attempts: ${
          attempts.map((turn) => workerName(turn) + (turn.error ? ` (${turn.error.kind})` : "")).join(", ")
        }`,
      ]
      : [],
    ...error && (error.kind !== "checks_failed" || !checks.length) && status !== "cancelled"
      ? [`error (${error.kind}): ${error.message}`]
      : [],
    ...finishedAt && attempts.length && !enforcedBy && !error
      ? [`access: ${access}, enforced by nothing`]
      : [],
    ...warnings.map((warning) => `warning: ${oneLine(warning, 1000)}`),
    ...nextStep(run),
  ];
  return `${
    paintStatus(status) +
    wrapped(printable([`${status}  ${facts}`, ...lines].join("\n"))).slice(status.length)
  }\n`;
}

/** What `run`, `wait` and `status` say of one run. */
export function runReply(run: Run): Reply {
  return { value: run, text: runText(run), exitCode: STATUS_EXIT_CODES[run.status] };
}
