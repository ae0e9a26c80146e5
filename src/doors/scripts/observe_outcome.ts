// What a finished run adds to its observe file.
import { type Agent, estimateCost, findAgent, type Outcome, taskType } from "../../mod.ts";
import { bestEffort } from "../../system/errors.ts";
import { readJson, readTail } from "../../system/files.ts";
import { dirname, join } from "../../system/path.ts";
import { type Document, markdownOf } from "./documents.ts";
import { gitState, RESUME_SOURCES } from "./followup.ts";
import type { Job } from "./job.ts";
import { estimateTokens } from "./metrics.ts";
import { noteEvent } from "./observe.ts";
import { projectHooks } from "./worker_request.ts";

/** The names under which each CLI's usage and timing are reported. */
const SOURCES: Record<string, [usage: string, timing: string]> = {
  claude: ["claude_stream_json", "claude_stream_json"],
  codex: ["codex_json", "codex_json"],
  cursor: ["cursor_json", "cursor_stream_json"],
  devin: ["devin_atif_export", "devin_atif"],
};
const MAX_TAIL_BYTES = 64 * 1024 ** 2;

/** A dispatch that got as far as the engine. */
export interface Execution {
  outcome: Outcome;
  requestedEffort?: string;
  /** How much of each stream's end to show; 0 for all. */
  tailBytes: number;
}

function streamTail(path: string, limit: number): object {
  const shown = Math.min(limit || MAX_TAIL_BYTES, MAX_TAIL_BYTES);
  const { text, size } = readTail(path, shown);
  return { bytes: size, truncated: size > shown, content: text };
}

function usageReport(
  { facts: { model, backend }, request, invocation: { script }, observation }: Job,
  { record: { usage }, transcript: { billing } }: Outcome,
  response: Document,
): object {
  if (!usage || (usage.inputTokens === null && usage.outputTokens === null)) {
    noteEvent(observation, "usage_parse_failed");
    const [input, output] = [request, response].map((document) => estimateTokens(markdownOf(document)));
    const tokens = { input_tokens: input, output_tokens: output, total_tokens: input + output };
    return {
      ...tokens,
      cost_usd: usage?.costUsd ?? null,
      model,
      backend,
      measurement: "estimated",
      source: "chars_4",
      estimation_basis: "protocol_payload_only",
    };
  }
  // The skill's own table comes first, since people keep its prices current.
  const estimate = usage.costUsd === null
    ? estimateCost(
      backend,
      model,
      usage,
      bestEffort(() => readJson(join(dirname(script), "..", "model-token-prices.json"))) ?? undefined,
    )
    : undefined;
  return {
    input_tokens: usage.inputTokens,
    cached_input_tokens: usage.cachedInputTokens ?? undefined,
    output_tokens: usage.outputTokens,
    total_tokens: (usage.inputTokens ?? 0) + (usage.outputTokens ?? 0),
    cost_usd: usage.costUsd,
    billing: billing ?? null,
    model,
    backend,
    measurement: "measured",
    source: SOURCES[backend][0],
    ...(estimate &&
      {
        cost_usd_estimated: estimate.usd,
        pricing_source: estimate.source,
        cost_estimate_basis: estimate.basis,
      }),
  };
}

function timingReport(agent: Agent, { record, transcript, claim, dispatched }: Outcome): object {
  const since = (time: number | undefined): number | null =>
    time ? time - Date.parse(record.startedAt) : null;
  const source = dispatched && SOURCES[agent.key]?.[1];
  return {
    total_ms: since(Date.parse(record.finishedAt!)),
    time_to_first_useful_event_ms: since(transcript.answeredAt ?? transcript.finishedAt),
    report_ready_at_ms: since(transcript.finishedAt),
    model_turns: transcript.turns ?? null,
    tool_calls: source && !transcript.sampled ? transcript.toolCalls : null,
    structured_output_parse: agent.capabilities.schema ? claim !== undefined : null,
    measurement_source: source || "unavailable",
  };
}

async function noteSession(
  { facts: { backend, model }, observation, session, invocation }: Job,
  agent: Agent,
  outcome: Outcome,
): Promise<void> {
  const { record, newSession, statusLines } = outcome;
  const id = session?.resumeId ?? newSession ?? record.sessionId;
  const git = await gitState(invocation);
  const resumable = git && id && !record.error && record.status !== "failed" &&
    agent.hasSession?.(id, outcome.settings) !== false;
  if (!resumable) noteEvent(observation, "resume_unavailable");
  observation.backend_session = {
    persistence: resumable ? "resumable" : "unavailable",
    backend,
    model,
    resume_id: resumable ? id : null,
    resume_source: RESUME_SOURCES[backend],
    home_dir: null,
  };
  observation.run_context = git && { ...git, dirty: statusLines && statusLines.length > 0 };
}

/** Adds a run's outcome to the job's observation. */
export async function noteOutcome(job: Job, execution: Execution, response: Document): Promise<void> {
  const { observation, facts } = job;
  const { outcome, requestedEffort, tailBytes } = execution;
  const agent = await findAgent(outcome.record.agent, "backend");
  const type = taskType(facts.task_type);
  const { id, changes, warnings, access, enforcedBy, exit } = outcome.record;
  observation.run.effort = {
    requested: requestedEffort ?? null,
    effective: { value: null, source: requestedEffort ? "not_exposed" : "backend_default" },
  };
  observation.state.worker_exit_code = exit?.code ?? null;
  observation.streams = {
    stdout: streamTail(outcome.logs.stdout, tailBytes),
    stderr: streamTail(outcome.logs.stderr, tailBytes),
  };
  Object.assign(observation, {
    run_id: id,
    changes,
    warnings,
    access: { level: access, enforced_by: enforcedBy },
    usage: type.agent || !outcome.dispatched ? undefined : usageReport(job, outcome, response),
    timing: timingReport(agent, outcome),
    mcp_config: {
      source: ["claude", "cursor"].includes(facts.backend) && access !== "full" ? "none" : "shared",
      servers: [],
    },
    project_hooks: facts.backend === "codex" ? projectHooks(type, access, job.invocation.env) : undefined,
  });
  if (job.session) await noteSession(job, agent, outcome);
}
