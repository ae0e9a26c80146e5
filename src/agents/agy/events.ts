import { join } from "../../system/path.ts";
import { tryReadText } from "../../system/readable.ts";
import type { RawEvent, Reader } from "../events.ts";
import { classify, type Failure, failure } from "../failures.ts";
import { denied, details, message, toolEnd, toolStart, usageOf } from "../shared/make_event.ts";
import { firstNumber, firstText, objectsIn, sum } from "../shared/values.ts";

/** Its log, in the run's directory. Only that names the project. */
export const LOG_FILE = "agy.log";

const PROJECT_ID =
  /(?:created project "[^"\n]*" \(id=|project ID(?: updated dynamically to)?: )([0-9a-f-]+)/i;

function failureOf(
  { status, error, finished_reason, response }: RawEvent,
  denials: string[],
): Failure | null {
  if (finished_reason === "print_timeout") {
    return failure("timeout", "Antigravity reached its own time limit: raise --print-timeout");
  }
  if (status !== "SUCCESS") {
    const text = firstText(error) ?? `Antigravity ended with status ${firstText(status)}`;
    return /invalid model selection/.test(text) ? failure("model_not_found", text) : classify(text);
  }
  // A call that would have needed approval ends the run as a success with no answer.
  if (firstText(response)?.trim() || !denials.length) return null;
  return failure(
    "worker_error",
    `Antigravity auto-denied the ${
      denials[0]
    } permission, and gave up: narrow the brief, or give it full access`,
  );
}

/** Reads Antigravity's `stream-json`. */
export function agyReader(): Reader {
  const active = new Set<unknown>();
  return {
    namesOf: ({ event, step_update: step, result }) => [
      result?.status ? "result" : event,
      step?.step_type === "tool" && "tool_name",
    ],
    sessionFields: ["conversation_id", "result.conversation_id"],
    always: {
      init: () => [],
      result({ result }) {
        if (!result?.status) return [];
        const { usage } = result;
        const cached = usage?.cache_read_tokens;
        const denials = objectsIn(result.denied_actions).map(({ action }) => firstText(action) ?? "tool");
        return [
          details({ usage }),
          message(firstText(result.response)?.trim()),
          {
            type: "usage",
            turns: firstNumber(result.num_turns),
            usage: usageOf({ input: sum(usage?.input_tokens, cached), cached, output: usage?.output_tokens }),
          },
          ...denials.map((tool) => denied(tool)),
          { type: "failure", failure: failureOf(result, denials) },
          { type: "finished" },
        ];
      },
    },
    progress: {
      // A step is reported any number of times while it is active, and once when it is over.
      tool_name({ step_update: step }) {
        const name = firstText(step?.tool_name);
        const start = active.has(name) ? [] : [toolStart(name, name)];
        if (step?.state === "ACTIVE") active.add(name);
        else active.delete(name);
        return active.has(name) ? start : [...start, toolEnd(name)];
      },
    },
    end({ context }) {
      const logPath = join(context.privateDir, LOG_FILE);
      const log = tryReadText(logPath);
      return log === undefined ? [] : [details({ logPath, projectId: PROJECT_ID.exec(log)?.[1] })];
    },
  };
}
