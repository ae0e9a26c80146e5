import { join } from "../../system/path.ts";
import { tryReadJson } from "../../system/readable.ts";
import type { Reader, Usage } from "../events.ts";
import { classify, type Failure, failure } from "../failures.ts";
import { denied, details, failed, message, toolEnd, toolStart, usageOf } from "../shared/make_event.ts";
import { firstNumber, firstText, objectsIn, sum } from "../shared/values.ts";
import type { Settings } from "../types.ts";

/** Its events hold no token counts. They go to this file in the run's directory. */
export const USAGE_FILE = "copilot-usage.json";

function readUsage(path: string): Usage {
  const models = objectsIn(Object.values(tryReadJson(path)?.modelMetrics ?? {}));
  const total = (name: string): number | null => sum(...models.map(({ usage }) => usage?.[name]));
  return usageOf({
    input: total("inputTokens"),
    cached: total("cacheReadTokens"),
    output: total("outputTokens"),
  });
}

/** Reads Copilot's `--output-format json`. */
export function copilotReader({ access, options = {} }: Settings): Reader {
  let lastTool: unknown;
  let cause: Failure | undefined;
  return {
    namesOf: ({ type, data }) => [
      // Every tool's output has the key `result`, so the result goes by a key that only it has.
      type === "result" ? "sessionId" : type,
      type === "tool.execution_complete" && data?.error?.code === "denied" && "denied",
    ],
    always: {
      "assistant.message": ({ data }) =>
        data?.parentToolCallId ? [] : [
          { type: "session", model: firstText(data?.model) },
          ...firstText(data?.content) ? [message(data.content)] : [],
        ],
      denied({ data }) {
        // It goes on without the tool, and exits 0.
        if (!options.failOnDenial || cause) return [denied(lastTool)];
        const fix = access === "write" && !options.allowAllTools ? " Pass --allow-all-tools." : "";
        const reason = firstText(data?.error?.message) ?? "no reason given";
        cause = failure("worker_error", `copilot denied a tool call: ${reason}${fix}`);
        return [denied(lastTool), ...failed(cause)];
      },
      "model.call_failure": ({ data }) => [{
        type: "retry",
        cause: classify(firstText(data?.errorMessage) ?? "a request failed", firstNumber(data?.statusCode)),
      }],
      "session.error": ({ data }) =>
        failed(
          cause = classify(
            firstText(data?.message) ?? "Copilot reported an error",
            firstNumber(data?.statusCode),
          ),
        ),
      sessionId: ({ sessionId, usage }) => [
        { type: "session", id: firstText(sessionId) },
        details({ usage }),
        { type: "finished" },
      ],
    },
    progress: {
      "tool.execution_start"({ data }) {
        lastTool = data?.toolName;
        return [toolStart(data?.toolCallId, lastTool)];
      },
      "tool.execution_complete": ({ data }) => [toolEnd(data?.toolCallId)],
    },
    end({ context, stderr }) {
      const unknown = /^Error: (No session.* matched.*)/m.exec(stderr);
      return [
        ...unknown ? failed(failure("session_not_found", unknown[1])) : [],
        { type: "usage", usage: readUsage(join(context.privateDir, USAGE_FILE)) },
      ];
    },
  };
}
