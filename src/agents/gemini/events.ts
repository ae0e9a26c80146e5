import type { Reader } from "../events.ts";
import { classify, type Failure, failure, type FailureKind } from "../failures.ts";
import { denied, details, failed, message, toolEnd, toolStart, usageOf } from "../shared/make_event.ts";
import { firstText } from "../shared/values.ts";

/** What it says on stderr when it does not start. */
const REFUSALS: [RegExp, FailureKind, string][] = [
  [
    /not running in a trusted directory/,
    "preflight",
    "the project's .gemini config can run programs: review it, then start `gemini` here and trust the folder",
  ],
  [/Error resuming session/, "session_not_found", "Gemini CLI has no such session in this directory"],
  [/Please set an Auth method|you must specify the GEMINI_API_KEY/, "auth", "Gemini CLI is not logged in"],
];

function errorOf(text: unknown): Failure {
  return classify(firstText(text) ?? "Gemini CLI reported an error");
}

/** Reads Gemini CLI's `stream-json`. */
export function geminiReader(): Reader {
  let session: string | undefined;
  let hasFailed = false;
  return {
    namesOf: ({ type, role }) => [type === "message" ? role : type],
    always: {
      init({ session_id, model }) {
        session = firstText(session_id);
        return [{ type: "session", id: session, model: firstText(model) }];
      },
      assistant: ({ content }) => [{ type: "message", text: firstText(content) ?? "", continues: true }],
      // What came before was a remark, not the report.
      tool_use: ({ tool_id, tool_name, parameters }) => [
        message(""),
        toolStart(tool_id, tool_name, parameters?.command),
      ],
      error(event) {
        if (event.severity !== "error") return [];
        hasFailed = true;
        return failed(errorOf(event.message));
      },
      result: ({ status, stats, error }) => [
        details({ usage: stats }),
        {
          type: "usage",
          usage: usageOf({ input: stats?.input_tokens, cached: stats?.cached, output: stats?.output_tokens }),
        },
        ...status === "success" || hasFailed ? [] : failed(errorOf(error?.message)),
        { type: "finished" },
      ],
    },
    progress: {
      tool_result: ({ tool_id, error }) => [
        toolEnd(tool_id),
        .../policy_violation|tool_not_registered/.test(error?.type)
          ? [denied(firstText(tool_id)?.split("__")[0])]
          : [],
      ],
    },
    end({ succeeded, stderr }) {
      const refusal = !succeeded && !session && REFUSALS.find(([words]) => words.test(stderr));
      return refusal ? failed(failure(refusal[1], refusal[2])) : [];
    },
  };
}
