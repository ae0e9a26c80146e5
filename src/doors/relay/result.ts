import type { Outcome } from "../../mod.ts";
import { exitCodeFor } from "../../system/interrupt.ts";
import { join } from "../../system/path.ts";
import { RESULT_SCHEMA } from "./out_dir.ts";
import type { RelayCall, RelayProfile, RelayView } from "./profile.ts";

/** How a relay ended, in the terms of `result.json`. */
export interface Verdict {
  status: string;
  exitCode: number;
  signal: string | null;
}

/** The verdict of a relay that got this signal. */
export function abortedBy(signal: string): Verdict {
  return { status: "aborted", exitCode: exitCodeFor(signal), signal };
}

/** Maps an outcome to a relay's status and exit code. */
export function verdictOf(
  { agent, statusName }: RelayProfile,
  { record, lingered, transcript, cancelledBy }: Outcome,
): Verdict {
  const { status, error } = record;
  if (status === "cancelled") return abortedBy(cancelledBy!);
  if (!error) return { status: "completed", exitCode: 0, signal: null };
  if (error.kind === "cli_missing") {
    return { status: `${statusName ?? agent.key}_unavailable`, exitCode: 127, signal: null };
  }
  // The way a worker dies says nothing when we ended it for a failure that was already known.
  const cutShort = lingered || (transcript.isFatal && record.exit?.signal) || error.kind === "storage";
  const exit = cutShort ? null : record.exit;
  const fallback = status === "timeout" && !exit ? 124 : 1;
  return {
    status: status === "timeout" ? status : "failed",
    exitCode: exit?.code || fallback,
    signal: exit?.signal ?? null,
  };
}

/** What a profile is shown of a run. */
export function viewOf({ asked, request, outDir }: RelayCall, { transcript, version }: Outcome): RelayView {
  return { asked, request, options: request.agentOptions ?? {}, transcript, version, outDir };
}

/** The content of `final.txt`; undefined if there is to be none. */
export function finalText({ alwaysFinal }: RelayProfile, { report }: Outcome): string | undefined {
  return report || (alwaysFinal ? "" : undefined);
}

/** The content of `result.json`. */
export function resultOf(call: RelayCall, outcome: Outcome, verdict: Verdict): Record<string, unknown> {
  const { profile, request, outDir } = call;
  const { record, stderrTail } = outcome;
  const inOutDir = (name: string): string => join(outDir, name);
  const missing = record.error?.kind === "cli_missing";
  const error = record.error?.message ??
    (verdict.status === "aborted" ? `stopped by ${verdict.signal}` : undefined);
  return {
    schema: RESULT_SCHEMA,
    ...verdict,
    error,
    failure: record.error,
    runId: record.id,
    lane: request.lane?.name ?? null,
    laneSource: request.lane?.source ?? null,
    workdir: request.cwd,
    model: request.worker.model ?? null,
    startedAt: record.startedAt,
    finishedAt: record.finishedAt ?? new Date().toISOString(),
    ...profile.fields(viewOf(call, outcome)),
    enforcedBy: record.enforcedBy,
    billing: record.attempts.at(-1)?.billing ?? null,
    finalMessage: outcome.report,
    changes: record.changes,
    touchedFiles: missing && profile.versionProbe !== "optional" ? null : outcome.statusLines,
    ...request.access === "read" && { readOnlyViolation: outcome.disturbed },
    warnings: record.warnings,
    stderrTail: verdict.status === "completed" || missing ? undefined : stderrTail,
    briefPath: inOutDir("brief.txt"),
    eventsPath: inOutDir("events.jsonl"),
    finalPath: finalText(profile, outcome) === undefined ? null : inOutDir("final.txt"),
    patchPath: outcome.patchPath,
  };
}
