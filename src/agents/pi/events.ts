import type { RawEvent, Reader, Usage, WorkerEvent } from "../events.ts";
import { classify, type Failure, failure } from "../failures.ts";
import { details, paragraphs, toolEnd, toolStart, usageOf } from "../shared/make_event.ts";
import { firstNumber, firstText, objectsIn, sum } from "../shared/values.ts";
import type { Settings } from "../types.ts";

function addUsage(before: Usage | undefined, usage: RawEvent): Usage {
  return usageOf({
    input: sum(before?.inputTokens, usage.input, usage.cacheRead, usage.cacheWrite),
    cached: sum(before?.cachedInputTokens, usage.cacheRead),
    output: sum(before?.outputTokens, usage.output),
    // A model with no known price is given a cost of zero.
    cost: sum(before?.costUsd, usage.cost?.total) || null,
  });
}

function failureOf({ stopReason, errorMessage, errorStatus }: RawEvent): Failure | undefined {
  if (stopReason !== "error" && stopReason !== "aborted") return undefined;
  const text = firstText(errorMessage) ?? `the worker ended with stopReason "${stopReason}"`;
  return classify(text, firstNumber(errorStatus, Number(/^\d{3}\b/.exec(text)?.[0])));
}

function textOf({ content }: RawEvent): string {
  return firstText(content) ??
    objectsIn(content).filter(({ type }) => type === "text").map(({ text }) => firstText(text)).join("\n\n");
}

/** Reads Pi's `--mode json`, which Oh My Pi has kept. Pi exits 0 after a failed request, so the last answer decides. */
export function piReader(settings: Settings): Reader {
  const paragraph = paragraphs(settings);
  let provider: string | undefined;
  let usage: Usage | undefined;
  let turns: number | undefined;
  let cause: Failure | undefined;
  const readAnswer = (answer: RawEvent): WorkerEvent[] => {
    provider = firstText(answer.provider, provider);
    cause = failureOf(answer);
    if (!cause) turns = (turns ?? 0) + 1;
    if (answer.usage) usage = addUsage(usage, answer.usage);
    return [
      {
        type: "session",
        model: firstText(answer.model),
        details: { provider, stopReason: firstText(answer.stopReason) },
      },
      ...answer.usage ? [details({ usage: answer.usage })] : [],
      paragraph(textOf(answer)),
      { type: "usage", usage, turns, contextTokens: firstNumber(answer.usage?.totalTokens) },
      { type: "failure", failure: cause ?? null },
    ];
  };
  return {
    namesOf: ({ type }) => [type],
    always: {
      session: ({ id }) => [{ type: "session", id: firstText(id) }],
      message_end: (
        { message },
      ) => [{ type: "resumed" }, ...message?.role === "assistant" ? readAnswer(message) : []],
      auto_retry_start: () => [
        { type: "resumed" },
        { type: "retry", cause: cause ?? failure("worker_error", "no answer") },
      ],
      agent_settled: () => [{ type: "finished" }],
    },
    progress: {
      tool_execution_start: ({ toolCallId, toolName }) => [toolStart(toolCallId, toolName)],
      tool_execution_end: ({ toolCallId }) => [toolEnd(toolCallId)],
    },
  };
}
