// What `--from` takes over from an earlier run.
import { failedChecks } from "../engine/next_turn.ts";
import { runFile } from "../store/files.ts";
import type { StoredRun } from "../store/read.ts";
import type { ResolvedSettings } from "../store/request.ts";
import type { Context } from "../system/context.ts";
import { DelegateError } from "../system/errors.ts";
import { readText } from "../system/files.ts";
import { findRun, rootOf } from "./find.ts";
import { awaitsApply } from "./landing/presence.ts";
import { recoverLost } from "./recover.ts";
import { reviewReport } from "./review/findings.ts";
import { reportOf } from "./run.ts";

const MAX_TEXT = 60_000;
const ADVICE =
  "They are advice, and some may be wrong. Check each against the code, fix only those that are real, " +
  "and say which you left and why.";

/** The run to take over from, and its work or the work that it reviewed, if that still awaits `apply`. */
export async function sourceOf(
  ref: string,
  context: Context,
): Promise<Pick<ResolvedSettings, "from" | "buildsOn">> {
  const run = await recoverLost(await findRun(ref, context), context);
  const { id, record } = run;
  if (record.status === "running") {
    throw new DelegateError(`run ${id} is still running: \`delegate wait ${id}\` first`);
  }
  if (record.reviewed && !record.findings && !record.summary) {
    throw new DelegateError(`the review ${id} failed, and has no findings to hand over`);
  }
  const reviewed = record.request?.review?.run;
  const work = reviewed ? await findRun(reviewed, context) : run;
  const isHere = work.record.repo === await rootOf(context);
  return { from: id, buildsOn: isHere && await awaitsApply(work, context) ? work.id : undefined };
}

function tagged(tag: string, text: string): string {
  return `\n<${tag}>\n${
    text.length > MAX_TEXT ? `${text.slice(0, MAX_TEXT).toWellFormed()}\n[cut]` : text.trim()
  }\n</${tag}>`;
}

function describe(run: StoredRun): string {
  const { summary, findings, status, error, objective } = run.record;
  if (findings) {
    return `A review made these findings. ${ADVICE}${tagged("review", reviewReport(summary, findings))}`;
  }
  return `An earlier worker had this task, and its run was ${status}${error ? ` (${error.kind})` : ""}. ` +
    `Its report is a claim: check what you rely on.${
      tagged("task", readText(runFile(run.dir, "task")) ?? objective)
    }` +
    `${tagged("report", reportOf(run) || summary)}\n${failedChecks(run.record)}`;
}

/** What follows the task of a worker that takes over from a run. */
export async function handoverOf(id: string, context: Context): Promise<string> {
  return `\n\n${describe(await findRun(id, context))}`;
}
