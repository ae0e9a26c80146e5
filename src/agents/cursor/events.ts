import type { Reader, WorkerEvent } from "../events.ts";
import { classify, unknownModel } from "../failures.ts";
import { details, failed, message, toolCall, usageOf } from "../shared/make_event.ts";
import { firstText, objectsIn, sum } from "../shared/values.ts";

/** Reads Cursor's `stream-json`. */
export function cursorReader(): Reader {
  const texts: string[] = [];
  let result: string | undefined;
  return {
    namesOf: ({ type }) => [type],
    sessionFields: ["session_id"],
    always: {
      system: ({ subtype, model, permissionMode }) =>
        subtype === "init"
          ? [{
            type: "session",
            model: firstText(model),
            details: { permissionMode: firstText(permissionMode) },
          }]
          : [],
      result({ result: text, is_error, usage }) {
        result = firstText(text);
        const input = sum(usage?.inputTokens, usage?.cacheReadTokens, usage?.cacheWriteTokens);
        const figures = { input, cached: usage?.cacheReadTokens, output: usage?.outputTokens };
        const totals: WorkerEvent[] = usage
          ? [details({ usage }), { type: "usage", usage: usageOf(figures) }]
          : [];
        return [
          ...totals,
          ...is_error === true ? failed(classify(result ?? "Cursor reported an error")) : [],
          { type: "finished" },
        ];
      },
    },
    // The result repeats every message, so a flood of them can be passed over.
    latest: {
      assistant: (event) =>
        objectsIn(event.message?.content).flatMap(({ text }) => {
          if (!firstText(text)) return [];
          texts.push(text);
          return [message(text)];
        }),
    },
    progress: {
      tool_call: ({ subtype, tool_call }) =>
        subtype === "started" ? toolCall(Object.keys(tool_call ?? {})[0]) : [],
    },
    end({ stderr }) {
      // The result runs all messages together, which would bury a status header in mid-line.
      const isGlued = texts.length > 1 && result === texts.join("");
      const refused = /Cannot use this model: (\S+)\. Available models: (.*)/.exec(stderr);
      return [
        message(isGlued || !result?.trim() ? texts.join("\n\n").trim() : result),
        ...refused ? failed(unknownModel(refused[1], refused[2].split(","))) : [],
      ];
    },
  };
}
