// A run as callers see it.
import { splitSections } from "../markdown/sections.ts";
import { bodyOf, sectionNamed } from "../markdown/summary.ts";
import { runFile, siblingDir } from "../store/files.ts";
import { readEntries } from "../store/read.ts";
import type { Attempt, RunRecord } from "../store/record.ts";
import { readText } from "../system/files.ts";

const MAX_QUESTION = 4000;

/** One turn of one worker. */
export type Turn = Omit<Attempt, "reportedUsage" | "logStart">;

/** A run's record without what only we need. `--json` prints this. */
export interface Run
  extends Omit<RunRecord, "version" | "request" | "batch" | "attempts" | "repoId" | "claim"> {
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

/** The turns that a run paid for. A batch's are those of the tasks that it did itself. */
export function paidTurns({ attempts, tasks, dir }: Run): Turn[] {
  if (!tasks) return attempts;
  const entries = tasks.flatMap(({ runId: id, reused }) =>
    id && !reused ? [{ id, dir: siblingDir(dir, id) }] : []
  );
  return readEntries(entries).flatMap(({ record }) => record.attempts).toArray();
}
