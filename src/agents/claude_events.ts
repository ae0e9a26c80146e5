import { firstNumber, firstText, noteTool, objectsIn, sum, usageOf } from "./common.ts";
import { classify, failure, type FailureKind } from "./failures.ts";
import type { Agent, Transcript, WorkerEvent } from "./types.ts";

const LIMIT_KINDS = new Map<unknown, FailureKind>([
  ["error_max_turns", "max_turns"],
  ["error_max_budget_usd", "budget"],
]);

function readSystemEvent(event: WorkerEvent, transcript: Transcript): void {
  if (event.subtype === "init") {
    transcript.model = firstText(event.model);
    transcript.native.permissionMode = firstText(event.permissionMode, event.permission_mode);
    if (event.apiKeySource === "none") {
      transcript.billing = event.served_by_anthropic === false ? undefined : "subscription";
    } else if (event.apiKeySource) transcript.billing = "api_key";
  } else if (event.subtype === "api_retry") {
    const rejected = event.error === "authentication_failed" || event.error_status === 401;
    // One rejection can be a token that is about to be refreshed. The CLI would go on for three minutes.
    if (rejected && transcript.native.rejected && transcript.retries && event.attempt !== 1) {
      transcript.failure = failure("auth", "the API rejected the login twice (401, authentication failed)");
      transcript.hopeless = true;
    }
    transcript.native.rejected = rejected;
    transcript.retries++;
    transcript.retryCause = classify(
      `the API keeps failing (${firstText(event.error) ?? "unknown"})`,
      firstNumber(event.error_status),
    );
  }
}

function readResult(event: WorkerEvent, transcript: Transcript): void {
  const { usage, subtype } = event;
  transcript.native.result = { subtype, usage };
  transcript.finished = true;
  transcript.message = firstText(event.result);
  transcript.structured = event.structured_output;
  transcript.turns = firstNumber(event.num_turns, event.numTurns);
  transcript.deniedTools = objectsIn(event.permission_denials).map((denial) =>
    firstText(denial.tool_name) ?? "a tool"
  );
  transcript.usage = usageOf({
    input: sum(usage?.input_tokens, usage?.cache_creation_input_tokens, usage?.cache_read_input_tokens),
    cached: usage?.cache_read_input_tokens,
    output: usage?.output_tokens,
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
    every: ['"result"', '"api_retry"'],
    repeated: ['"session'],
    activity: ['"system"', '"tool_use"'],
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
    if (event.type !== "assistant") return;
    const usage = event.message?.usage;
    transcript.liveTokens = sum(
      usage?.input_tokens,
      usage?.cache_creation_input_tokens,
      usage?.cache_read_input_tokens,
      usage?.output_tokens,
    ) ?? undefined;
    for (const block of objectsIn(event.message?.content)) {
      if (block.type === "tool_use") noteTool(transcript, block.name);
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
  },
};
