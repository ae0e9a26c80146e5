import type { RelayView } from "../../agents/profiles.ts";
import type { Outcome } from "../../engine/types.ts";
import { exitCodeFor } from "../../system/interrupt.ts";
import { join } from "../../system/path.ts";
import { RESULT_SCHEMA } from "./out_dir.ts";
import type { RelayTask } from "./task.ts";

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
  { agent }: RelayTask,
  { record, lingered, transcript, cancelledBy }: Outcome,
): Verdict {
  const { status, error } = record;
  if (status === "cancelled") return abortedBy(cancelledBy!);
  if (!error) return { status: "completed", exitCode: 0, signal: null };
  if (error.kind === "cli_missing") {
    return { status: `${agent.relay.statusName ?? agent.key}_unavailable`, exitCode: 127, signal: null };
  }
  // The way a worker dies says nothing when we ended it for a failure that was already known.
  const cutShort = lingered || (transcript.hopeless && record.exit?.signal) || error.kind === "storage";
  const exit = cutShort ? null : record.exit;
  const fallback = status === "timeout" && !exit ? 124 : 1;
  return {
    status: status === "timeout" ? status : "failed",
    exitCode: exit?.code || fallback,
    signal: exit?.signal ?? null,
  };
}

/** What an agent's relay profile is shown of a run. */
export function viewOf(task: RelayTask, { transcript, version }: Outcome): RelayView {
  return { settings: task, flags: task.relayFlags, transcript, version, dir: task.outDir! };
}

/** The content of `final.txt`; undefined if there is to be none. */
export function finalText({ agent }: RelayTask, { report }: Outcome): string | undefined {
  return report || (agent.relay.alwaysFinal ? "" : undefined);
}

/** The content of `result.json`. */
export function resultOf(task: RelayTask, outcome: Outcome, verdict: Verdict): Record<string, unknown> {
  const { record, stderrTail } = outcome;
  const inOutDir = (name: string): string => join(task.outDir!, name);
  const missing = record.error?.kind === "cli_missing";
  const error = record.error?.message ??
    (verdict.status === "aborted" ? `stopped by ${verdict.signal}` : undefined);
  return {
    schema: RESULT_SCHEMA,
    ...verdict,
    error,
    failure: record.error,
    runId: record.id,
    lane: task.relayFlags.lane ?? null,
    laneSource: task.laneSource ?? null,
    workdir: task.cwd,
    model: task.model ?? null,
    startedAt: record.startedAt,
    finishedAt: record.finishedAt ?? new Date().toISOString(),
    ...task.agent.relay.fields(viewOf(task, outcome)),
    enforcedBy: record.enforcedBy,
    billing: record.attempts.at(-1)?.billing ?? null,
    finalMessage: outcome.report,
    changes: record.changes,
    touchedFiles: missing && task.agent.probeFirst ? null : outcome.statusLines,
    ...task.access === "read" && { readOnlyViolation: outcome.disturbed },
    warnings: record.warnings,
    stderrTail: verdict.status === "completed" || missing ? undefined : stderrTail,
    briefPath: inOutDir("brief.txt"),
    eventsPath: inOutDir("events.jsonl"),
    finalPath: finalText(task, outcome) === undefined ? null : inOutDir("final.txt"),
    patchPath: outcome.patchPath,
  };
}
