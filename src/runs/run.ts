// A run as callers see it.
import { splitSections } from "../markdown/sections.ts";
import { bodyOf, sectionNamed } from "../markdown/summary.ts";
import { runFile } from "../store/files.ts";
import { entriesOfMembers, readEntries } from "../store/read.ts";
import { type Attempt, type RunRecord, sideBySideIn } from "../store/record.ts";
import { readText } from "../system/files.ts";

const MAX_QUESTION = 4000;

/** One turn of one worker. */
export type Turn = Omit<Attempt, "reportedUsage" | "logStart">;

/** A run's record without what only we need. `--json` prints this. */
export interface Run
  extends Omit<RunRecord, "version" | "request" | "batch" | "attempts" | "repoId" | "claim" | "steerable"> {
  /** What a worker that needs input asks. */
  question: string | null;
  attempts: Turn[];
  /** Its folder in the store. */
  dir: string;
}

/** A run's whole report; empty if it gave none. */
export function reportOf({ dir }: { dir: string }): string {
  return readText(runFile(dir, "report")) ?? "";
}

function questionIn(report: string): string | undefined {
  const sections = splitSections(report);
  const asked = ["Question", "Questions", "Blockers"].map((name) => sectionNamed(sections, name)).find(
    Boolean,
  );
  return asked && bodyOf(asked);
}

/** The public form of a stored run, or of an outcome. */
export function toRun({ record, dir }: { record: RunRecord; dir: string }): Run {
  const {
    version: _version,
    request: _request,
    batch: _batch,
    repoId: _id,
    claim: _claim,
    steerable: _steerable,
    attempts,
    ...fields
  } = record;
  return {
    ...fields,
    question: record.status === "needs_input"
      ? (questionIn(reportOf({ dir })) || record.summary).slice(0, MAX_QUESTION).toWellFormed()
      : null,
    attempts: attempts.map(({ reportedUsage: _totals, logStart: _start, ...turn }) => turn),
    dir,
  };
}

/** The turns that a run paid for, with those of its members. A batch has not paid for the tasks that it reused. */
export function paidTurns(
  run: Pick<Run, "attempts" | "tasks" | "candidates" | "reviewers" | "dir">,
): Turn[] {
  const members = run.tasks?.filter(({ reused }) => !reused) ?? sideBySideIn(run);
  if (!members) return run.attempts;
  return readEntries(entriesOfMembers(members, run.dir)).flatMap(({ record, dir }) =>
    paidTurns({ ...record, dir })
  ).toArray();
}
