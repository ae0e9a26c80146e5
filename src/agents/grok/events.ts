import type { RawEvent, Reader, WorkerEvent } from "../events.ts";
import { classify, type Failure, failure } from "../failures.ts";
import {
  details,
  failed,
  keepsAllMessages,
  message,
  toolEnd,
  toolStart,
  usageOf,
} from "../shared/make_event.ts";
import { firstNumber, firstText, sum } from "../shared/values.ts";
import type { Settings } from "../types.ts";

function readUsage({ usage, total_cost_usd }: RawEvent): WorkerEvent[] {
  if (!usage) return [];
  const cached = usage.cache_read_input_tokens;
  const input = sum(usage.input_tokens, usage.cache_creation_input_tokens, cached);
  return [
    details({ usage }),
    { type: "usage", usage: usageOf({ input, cached, output: usage.output_tokens, cost: total_cost_usd }) },
  ];
}

/** Reads Grok Build's `streaming-json`. */
export function grokReader(settings: Settings): Reader {
  let answer = "";
  let cause: Failure | undefined;
  return {
    namesOf: ({ type }) => [type],
    sessionFields: ["sessionId", "session_id", "session.id", "session.sessionId"],
    always: {
      text(event) {
        const text = firstText(event.data, event.text) ?? "";
        answer += text;
        return [{ type: "message", text, continues: true }];
      },
      error: (event) => failed(cause = classify(firstText(event.message) ?? "Grok reported an error")),
      max_turns_reached: () => failed(cause = failure("max_turns", "Grok ran out of turns")),
      end(event) {
        // A call that would have needed approval ends the run like this, with exit code 0.
        const wasRefused = !cause && /^cancelled$/i.test(firstText(event.stopReason) ?? "");
        return [
          ...readUsage(event),
          { type: "usage", turns: firstNumber(event.num_turns) },
          ...wasRefused ? failed(failure("worker_error", "Grok ended early: a tool call was refused")) : [],
          { type: "finished" },
        ];
      },
    },
    latest: { usage: readUsage },
    progress: {
      tool_call({ toolCallId, toolName, rawInput }) {
        // What came before was a remark, not the report.
        if (!keepsAllMessages(settings)) answer = "";
        return [toolStart(toolCallId, toolName, rawInput?.command)];
      },
      tool_call_update: ({ toolCallId, status }) =>
        ["completed", "failed"].includes(status) ? [toolEnd(toolCallId)] : [],
    },
    end: () => [message(answer.trim())],
  };
}
