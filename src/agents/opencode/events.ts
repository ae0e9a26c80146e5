import type { Reader, Usage } from "../events.ts";
import { classify, type Failure, failure } from "../failures.ts";
import { denied, failed, keepsAllMessages, message, toolCall, usageOf } from "../shared/make_event.ts";
import { firstNumber, firstText, sum } from "../shared/values.ts";
import type { Settings } from "../types.ts";

const DENIAL = /rejected permission|specified a rule|unavailable tool/;

/** Reads OpenCode's `--format json`. */
export function opencodeReader(settings: Settings): Reader {
  /** The parts of the report, by their id: a part may come again, with more text. */
  const parts = new Map<unknown, string>();
  let messageId: unknown;
  let usage: Usage | undefined;
  let turns = 0;
  let stopReason: unknown;
  let rejectedTool: unknown;
  let cause: Failure | undefined;
  return {
    namesOf: ({ type }) => [type],
    sessionFields: ["sessionID", "session_id"],
    always: {
      text({ part }) {
        if (part?.type !== "text") return [];
        if (part.messageID !== messageId && !keepsAllMessages(settings)) parts.clear();
        messageId = part.messageID;
        parts.set(part.id ?? parts.size, firstText(part.text) ?? "");
        return [message(part.text)];
      },
      step_finish({ part }) {
        const { tokens, cost, reason } = part ?? {};
        const input = sum(tokens?.input, tokens?.cache?.read, tokens?.cache?.write);
        const output = sum(tokens?.output, tokens?.reasoning);
        usage = usageOf({
          input: sum(usage?.inputTokens, input),
          cached: sum(usage?.cachedInputTokens, tokens?.cache?.read),
          output: sum(usage?.outputTokens, output),
          cost: sum(usage?.costUsd, cost),
        });
        stopReason = reason;
        return [{ type: "usage", usage, turns: ++turns, contextTokens: sum(input, output) ?? undefined }];
      },
      error({ error }) {
        const text = firstText(error?.data?.message, error?.name) ?? "OpenCode reported an error";
        return cause ? [] : failed(cause = classify(text, firstNumber(error?.data?.statusCode)));
      },
    },
    progress: {
      step_start: () => [],
      tool_use({ part }) {
        const { tool, state } = part ?? {};
        if (/rejected permission/.test(state?.error)) rejectedTool = tool;
        const wasDenied = DENIAL.test(state?.error ?? state?.input?.error);
        return [...toolCall(tool), ...wasDenied ? [denied(firstText(state.input?.tool, tool))] : []];
      },
    },
    end: ({ succeeded }) => [
      message([...parts.values()].join("").trim()),
      ...succeeded && !cause && rejectedTool && stopReason === "tool-calls"
        ? failed(failure("worker_error", `OpenCode ended early: its ${rejectedTool} call needed approval`))
        : [],
    ],
  };
}
