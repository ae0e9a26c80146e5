import type { RawEvent, Reader } from "../events.ts";
import { classify, type Failure, failure } from "../failures.ts";
import { details, failed, message, toolEnd, toolStart, usageOf } from "../shared/make_event.ts";
import { firstNumber, firstText } from "../shared/values.ts";

function failureOf({ finishReason, text }: RawEvent, errorClass: unknown): Failure | undefined {
  if (finishReason === "completed") return undefined;
  const reason = `cline ended with finishReason "${firstText(finishReason)}"`;
  const said = finishReason === "error" ? `${reason}: ${firstText(text)}` : reason;
  return errorClass === "auth" ? failure("auth", said) : classify(said);
}

/** Reads Cline's `--json`. */
export function clineReader(): Reader {
  let errorClass: unknown;
  let cause: Failure | undefined;
  let hasResult = false;
  return {
    // Text comes in events of the same types as tool calls, so those go by a key that only they have.
    namesOf: (
      { type, event },
    ) => [type, event?.type === "error" && "errorClass", event?.toolName && "toolName"],
    always: {
      run_start: ({ sessionId, modelId, providerId }) => [{
        type: "session",
        id: firstText(sessionId),
        model: firstText(modelId),
        details: { provider: firstText(providerId) },
      }],
      errorClass({ event }) {
        errorClass = event?.errorClass;
        return [];
      },
      run_result(result) {
        const { finishReason, usage, durationMs } = result;
        // The aggregate holds subagents too. A model with no known price is given a cost of zero.
        const { inputTokens, cacheReadTokens, outputTokens, totalCost } = result.aggregateUsage ?? usage ??
          {};
        const figures = {
          input: inputTokens,
          cached: cacheReadTokens,
          output: outputTokens,
          cost: totalCost || null,
        };
        hasResult = true;
        cause = failureOf(result, errorClass) ?? cause;
        return [
          {
            type: "session",
            model: firstText(result.model?.id, result.model),
            details: { finishReason, usage, durationMs },
          },
          message(result.text),
          { type: "usage", usage: usageOf(figures), turns: firstNumber(result.iterations) },
          ...failed(cause),
          { type: "finished" },
        ];
      },
      run_aborted: (event) => [
        details({ finishReason: "aborted" }),
        ...failed(
          cause ??= failure("worker_error", `cline was aborted: ${firstText(event.message, event.reason)}`),
        ),
      ],
    },
    progress: {
      toolName({ event }) {
        if (event?.type === "content_start") return [toolStart(event.toolCallId, event.toolName)];
        return event?.type === "content_end" ? [toolEnd(event.toolCallId)] : [];
      },
    },
    end: ({ succeeded }) =>
      succeeded && !hasResult && !cause ? failed(failure("no_output", "cline gave no result")) : [],
  };
}
