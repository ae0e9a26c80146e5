import type { Change, Outcome } from "../../mod.ts";
import { oneLine, printable } from "../../system/text.ts";
import { flagFor, type RelayCall } from "./profile.ts";
import { type Verdict, viewOf } from "./result.ts";

const MAX_LISTED = 40;
/** The caller pays for every character. The stored files keep the whole report. */
const MAX_REPORT = 100_000;

function listed(entries: string[]): string[] {
  const shown = entries.slice(0, MAX_LISTED).map((entry) => `  ${entry}`);
  return entries.length > MAX_LISTED ? [...shown, `  … and ${entries.length - MAX_LISTED} more`] : shown;
}

function describeChange({ kind, path, from }: Change): string {
  return `${kind} ${from ? `${from} -> ` : ""}${path}`.replaceAll("\n", "␊");
}

function reportText(report: string): string {
  if (report.length <= MAX_REPORT) return report.trimEnd() || "(no final message)";
  return `${report.slice(0, MAX_REPORT).toWellFormed()}\n… (cut here; final.txt has all of it)`;
}

/** What a relay prints: all that a caller needs for the review, with no second read. */
export function summaryOf(
  call: RelayCall,
  outcome: Outcome,
  { status, exitCode, signal }: Verdict,
  resultPath?: string,
): string {
  const { record: { sessionId, changes, warnings, error }, statusLines, stderrTail } = outcome;
  const { profile, request: { session, resumeLast } } = call;
  const { binary } = profile.agent;
  const resumeFlag = flagFor(profile, "session") ?? "session";
  const { before = [], after = [] } = profile.summary?.(viewOf(call, outcome)) ?? {};
  const resumable = sessionId && error?.kind !== "session_not_found";
  const lines = [
    "",
    `relay: ${status} (exit ${exitCode}${signal ? `, killed by ${signal}` : ""})  ·  ${binary} ${
      oneLine(outcome.version ?? "?")
    }`,
    ...before,
    ...session || resumeLast
      ? [`mode: resumed ${session ? `session ${session}` : "the most recent session"}`]
      : [],
    ...error ? [`error (${error.kind}): ${error.message}`] : [],
    ...warnings.map((warning) => `warning: ${warning}`),
    ...resumable
      ? [`${profile.sessionName ?? "session"} id (resume with: --${resumeFlag} ${sessionId}): ${sessionId}`]
      : [],
    ...after,
    ...outcome.transcript.billing === "subscription"
      ? ["paid by a subscription: the cost is the API equivalent"]
      : [],
    ...changes ? [`changed by this run: ${changes.length}`, ...listed(changes.map(describeChange))] : [],
    ...outcome.patchPath ? [`patch: ${outcome.patchPath}`] : [],
    `touched files: ${statusLines?.length ?? "git unavailable, so inspect the directory yourself"}`,
    ...listed(statusLines ?? []),
    ...status !== "completed" && stderrTail.length
      ? ["last stderr:", ...stderrTail.slice(-8).map((line) => `  ${line.slice(0, 500)}`)]
      : [],
    "",
    `--- ${binary} final report ---`,
    reportText(outcome.report),
    "--- end report ---",
    "",
    `result: ${resultPath ?? "could not be written"}`,
    "The relay does not commit. Review the diff, rerun the checks, then commit yourself.",
  ];
  return `${printable(lines.join("\n"))}\n`;
}
