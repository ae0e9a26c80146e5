// The members of a run in words: a batch's tasks, attempts and reviewers.
import type { MemberState, Run, TaskState } from "../../../mod.ts";
import { workerName } from "./describe.ts";
import { oneLine } from "../../../system/text.ts";

const MAX_TASKS = 30;

/** How many tasks have each status. */
export function countTasks(tasks: TaskState[]): string {
  const reused = tasks.filter(({ reused }) => reused).length;
  const counts = Array.from(
    Map.groupBy(tasks, ({ status }) => status),
    ([status, { length }]) => `${length} ${status}`,
  );
  return `${counts.join(", ") || "no tasks"}${reused ? ` (${reused} from an earlier run)` : ""}`;
}

/** A line for each task; in a long batch, only for those that need a look. */
export function taskLines(tasks: TaskState[]): string[] {
  const notable = tasks.length <= MAX_TASKS
    ? tasks
    : tasks.filter(({ status }) => !["completed", "waiting", "skipped"].includes(status));
  const lines = notable.slice(0, MAX_TASKS).map(({ id, status, runId, summary, error }) => {
    const run = runId && status !== "completed" ? ` (${runId})` : "";
    return `  ${status} ${id}${run}${error || summary ? `: ${oneLine(error?.message ?? summary, 120)}` : ""}`;
  });
  return [`tasks: ${countTasks(tasks)}`, ...lines];
}

/** A table of a best-of's attempts, or of a review's reviewers if one fell short. */
export function memberLines({ candidates, reviewers, status }: Run): string[] {
  const members = candidates ?? (status === "completed" ? [] : reviewers ?? []);
  const width = Math.max(...members.map((member) => workerName(member).length));
  return members.map((member: MemberState & { chosen?: boolean; lines?: number | null }) =>
    [
      `${member.chosen ? "*" : " "} ${member.runId ?? "-"}`,
      workerName(member).padEnd(width),
      member.status.padEnd(9),
      typeof member.lines === "number" && `${member.lines} lines`,
      member.error && oneLine(member.error.message, 100),
    ].filter(Boolean).join("  ").trimEnd()
  );
}
