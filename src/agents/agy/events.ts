import { firstNumber, firstText, noteTool, objectsIn, sum, usageOf } from "../shared/common.ts";
import { classify, type Failure, failure } from "../failures.ts";
import type { Agent, Transcript, WorkerEvent } from "../types.ts";

function failureOf(
  { status, error, finished_reason }: WorkerEvent,
  transcript: Transcript,
): Failure | undefined {
  if (finished_reason === "print_timeout") {
    return failure("timeout", "Antigravity reached its own time limit: raise --print-timeout");
  }
  if (status !== "SUCCESS") {
    const message = firstText(error) ?? `Antigravity ended with status ${firstText(status)}`;
    return /invalid model selection/.test(message) ? failure("model_not_found", message) : classify(message);
  }
  // A call that would have needed approval ends the run as a success with no answer.
  if (transcript.message || !transcript.deniedTools.length) return undefined;
  return failure(
    "worker_error",
    `Antigravity auto-denied the ${
      transcript.deniedTools[0]
    } permission, and gave up: narrow the brief, or give it full access`,
  );
}

/** Antigravity's `stream-json`. */
export const agyEvents: Pick<Agent, "markers" | "read"> = {
  markers: { every: ['"init"', '"result"'], activity: ['"tool_name"'] },

  read({ conversation_id, step_update: step, result }, transcript) {
    transcript.sessionId = firstText(conversation_id, result?.conversation_id, transcript.sessionId);
    if (step?.step_type === "tool" && step.state === "ACTIVE") {
      transcript.openCalls.set(step.tool_name, firstText(step.tool_name) ?? "a tool");
    } else if (step?.step_type === "tool") {
      noteTool(transcript, step.tool_name);
      transcript.openCalls.delete(step.tool_name);
    }
    if (!result?.status) return;
    const { usage } = result;
    const cached = usage?.cache_read_tokens;
    transcript.finished = true;
    transcript.message = firstText(result.response)?.trim();
    transcript.turns = firstNumber(result.num_turns);
    transcript.native.usage = usage;
    transcript.usage = usageOf({
      input: sum(usage?.input_tokens, cached),
      cached,
      output: usage?.output_tokens,
    });
    transcript.deniedTools = objectsIn(result.denied_actions).map(({ action }) =>
      firstText(action) ?? "tool"
    );
    transcript.failure = failureOf(result, transcript);
  },
};
