import { isoTime } from "../../system/calendar.ts";
import { firstNumber, firstText, objectsIn, openTool, sum, usageOf } from "../shared/common.ts";
import { classify, failure, type FailureKind } from "../failures.ts";
import type { Agent, Transcript, WorkerEvent } from "../types.ts";

const LIMIT_KINDS = new Map<unknown, FailureKind>([
  ["error_max_turns", "max_turns"],
  ["error_max_budget_usd", "budget"],
]);

function readSystemEvent(event: WorkerEvent, transcript: Transcript): void {
  if (event.subtype === "background_tasks_changed") {
    transcript.background = objectsIn(event.tasks).map(({ description }) =>
      firstText(description) ?? "a task"
    );
  } else if (event.subtype === "init") {
    // The end of a background task starts another turn, with a result of its own.
    transcript.finished = false;
    transcript.model = firstText(event.model);
    transcript.native.permissionMode = firstText(event.permissionMode, event.permission_mode);
    if (event.apiKeySource === "none") {
      transcript.billing = event.served_by_anthropic === false ? undefined : "subscription";
    } else if (event.apiKeySource) transcript.billing = "api_key";
  } else if (event.subtype === "api_retry") {
    const rejected = event.error === "authentication_failed" || event.error_status === 401;
    // One rejection can be a token that is about to be refreshed. The CLI would go on for three minutes.
    if (rejected && transcript.native.rejected && transcript.retries && event.attempt !== 1) {
      transcript.failure = failure(
        "auth",
        `the API rejected the login twice (${firstNumber(event.error_status) ?? 401}, authentication failed)`,
      );
      transcript.hopeless = true;
    }
    transcript.native.rejected = rejected;
    transcript.retries++;
    const status = firstNumber(event.error_status);
    const message = `the API keeps failing (${firstText(event.error) ?? "unknown"})`;
    transcript.retryCause = event.error_status === null
      ? failure("network", "the API gives no answer")
      : classify(message, status);
  }
}

function readResult(event: WorkerEvent, transcript: Transcript): void {
  const { usage, subtype } = event;
  const { usage: before, native } = transcript;
  native.result = { subtype, usage };
  // While a task runs in the background, a result without the report only ends a turn.
  native.awaited = event.structured_output || event.is_error ? undefined : transcript.background[0];
  transcript.finished = !native.awaited;
  transcript.openCalls.clear();
  transcript.retries = 0;
  transcript.message = firstText(event.result);
  transcript.structured = event.structured_output;
  transcript.turns = sum(transcript.turns, firstNumber(event.num_turns, event.numTurns)) ?? undefined;
  for (const { tool_name } of objectsIn(event.permission_denials)) {
    transcript.deniedTools.push(firstText(tool_name) ?? "a tool");
  }
  // The tokens are one turn's, and the cost is a running total.
  const cached = usage?.cache_read_input_tokens;
  transcript.usage = usageOf({
    input: sum(before?.inputTokens, usage?.input_tokens, usage?.cache_creation_input_tokens, cached),
    cached: sum(before?.cachedInputTokens, cached),
    output: sum(before?.outputTokens, usage?.output_tokens),
    cost: firstNumber(event.total_cost_usd, event.cost_usd),
  });
  transcript.failure = undefined;
  // An API failure says `success`, with `is_error`.
  if (event.is_error !== true && !/^error(_|$)/.test(firstText(subtype) ?? "")) return;
  const message = firstText(event.errors?.[0], event.result, subtype) ?? "the CLI reported an error";
  const limit = LIMIT_KINDS.get(subtype);
  transcript.failure = limit
    ? failure(limit, message)
    : classify(message, firstNumber(event.api_error_status));
}

/** Claude Code's `stream-json`, which other CLIs have taken up. */
export const claudeEvents: Pick<Agent, "markers" | "read" | "describe" | "conclude"> = {
  markers: {
    every: [
      '"result"',
      '"api_retry"',
      '"subtype":"init"',
      '"background_tasks_changed"',
      '"rate_limit_event"',
    ],
    repeated: ['"session'],
    activity: ['"system"', '"tool_use"', '"tool_result"'],
  },

  read(event, transcript) {
    const { session_id, sessionId, session } = event;
    transcript.sessionId = firstText(
      session_id,
      sessionId,
      session?.id,
      session?.session_id,
      transcript.sessionId,
    );
    if (event.type === "system") readSystemEvent(event, transcript);
    if (event.type === "result") readResult(event, transcript);
    if (event.type === "rate_limit_event") {
      const { status, resetsAt } = event.rate_limit_info ?? {};
      transcript.resetsAt = status === "rejected" ? isoTime(resetsAt * 1000) : undefined;
    }
    if (event.type === "user") {
      for (const { tool_use_id } of objectsIn(event.message?.content)) {
        transcript.openCalls.delete(tool_use_id);
      }
    }
    if (event.type !== "assistant") return;
    const usage = event.message?.usage;
    transcript.liveTokens = sum(
      usage?.input_tokens,
      usage?.cache_creation_input_tokens,
      usage?.cache_read_input_tokens,
      usage?.output_tokens,
    ) ?? undefined;
    for (const block of objectsIn(event.message?.content)) {
      if (block.type === "tool_use") openTool(transcript, block.id, block.name, block.input?.command);
    }
  },

  describe(event) {
    if (event.subtype === "api_retry") return [`retrying: ${firstText(event.error) ?? "unknown"}`];
    if (event.type === "result") {
      return event.is_error ? [`error: ${firstText(event.errors?.[0], event.result)}`] : [];
    }
    return objectsIn(event.message?.content).flatMap(({ type, text, name, input, is_error, content }) => {
      if (type === "tool_use") {
        return `> ${firstText(name) ?? "a tool"} ${
          firstText(input?.command, input?.file_path, input?.pattern, input?.query, input?.report_markdown) ??
            ""
        }`;
      }
      if (type === "tool_result") {
        return is_error ? `! ${firstText(content, content?.[0]?.text) ?? "failed"}` : [];
      }
      return event.type === "assistant" && firstText(text) || [];
    });
  },

  conclude(transcript, { succeeded }) {
    if (succeeded && !transcript.native.result) {
      transcript.failure ??= failure("no_output", "the CLI exited without a result event");
    }
    if (succeeded && transcript.native.awaited) {
      transcript.failure ??= failure(
        "worker_error",
        `the CLI exited while its worker still waited for: ${transcript.native.awaited}`,
      );
    }
  },
};
