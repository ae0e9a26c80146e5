import {
  commonFields,
  firstNumber,
  firstText,
  noteMessage,
  objectsIn,
  openTool,
  sum,
  usageOf,
} from "../shared/common.ts";
import { classify } from "../failures.ts";
import { providerFields } from "../shared/provider.ts";
import type { RelayView } from "../profiles.ts";
import type { Agent, Transcript, WorkerEvent } from "../types.ts";

function addUsage(transcript: Transcript, usage: WorkerEvent): void {
  const before = transcript.usage;
  transcript.liveTokens = firstNumber(usage.totalTokens);
  transcript.native.usage = usage;
  transcript.usage = usageOf({
    input: sum(before?.inputTokens, usage.input, usage.cacheRead, usage.cacheWrite),
    cached: sum(before?.cachedInputTokens, usage.cacheRead),
    output: sum(before?.outputTokens, usage.output),
    // A model with no known price is given a cost of zero.
    cost: sum(before?.costUsd, usage.cost?.total) || null,
  });
}

function readEnd({ stopReason, errorMessage, errorStatus }: WorkerEvent, transcript: Transcript): void {
  if (stopReason !== "error" && stopReason !== "aborted") {
    transcript.failure = undefined;
    transcript.retries = 0;
    transcript.turns = (transcript.turns ?? 0) + 1;
    return;
  }
  const text = firstText(errorMessage) ?? `the worker ended with stopReason "${stopReason}"`;
  transcript.failure = classify(text, firstNumber(errorStatus, Number(/^\d{3}\b/.exec(text)?.[0])));
}

/** Pi's `--mode json`, which Oh My Pi has kept. Pi exits 0 after a failed request, so the last answer decides. */
export const piEvents: Pick<Agent, "markers" | "read"> = {
  markers: {
    every: ['"session"', '"message_end"', '"auto_retry_start"', '"agent_settled"'],
    activity: ['"tool_execution_start"', '"tool_execution_end"'],
  },

  read({ type, id, toolCallId, toolName, message }, transcript, settings) {
    transcript.finished = type === "agent_settled";
    if (type === "session") transcript.sessionId = firstText(id);
    if (type === "tool_execution_start") openTool(transcript, toolCallId, toolName);
    if (type === "tool_execution_end") transcript.openCalls.delete(toolCallId);
    if (type === "auto_retry_start") {
      transcript.retries++;
      transcript.retryCause = transcript.failure;
    }
    if (type !== "message_end" || message?.role !== "assistant") return;
    const texts = objectsIn(message.content).filter((part) => part.type === "text").map((part) =>
      firstText(part.text)
    );
    noteMessage(transcript, firstText(message.content) ?? texts.join("\n\n"), settings);
    transcript.model = firstText(message.model, transcript.model);
    transcript.native.provider = firstText(message.provider, transcript.native.provider);
    transcript.native.stopReason = firstText(message.stopReason);
    if (message.usage) addUsage(transcript, message.usage);
    readEnd(message, transcript);
  },
};

/** The result fields of either CLI's relay. */
export function piFields(key: string, view: RelayView): Record<string, unknown> {
  return {
    ...commonFields(key, `${key}Version`, view),
    ...providerFields(view),
    thinking: view.settings.effort ?? null,
    projectTrusted: Boolean(view.flags.approve),
    stopReason: view.transcript.native.stopReason ?? null,
  };
}
