import { isoTime } from "../../system/calendar.ts";
import type { Handlers, QuotaWindow, RawEvent, Reader, Usage, WorkerEvent } from "../events.ts";
import { classify, type Failure, failure, type FailureKind } from "../failures.ts";
import { denied, details, failed, message, toolEnd, toolStart, usageOf } from "../shared/make_event.ts";
import { firstNumber, firstText, objectsIn, sum } from "../shared/values.ts";

const LIMIT_KINDS = new Map<unknown, FailureKind>([
  ["error_max_turns", "max_turns"],
  ["error_max_budget_usd", "budget"],
]);

function billingOf({ apiKeySource, served_by_anthropic }: RawEvent): "subscription" | "api_key" | undefined {
  if (apiKeySource !== "none") return apiKeySource ? "api_key" : undefined;
  return served_by_anthropic === false ? undefined : "subscription";
}

function failureOf({ is_error, subtype, errors, result, api_error_status }: RawEvent): Failure | undefined {
  // An API failure says `success`, with `is_error`.
  if (is_error !== true && !/^error(_|$)/.test(firstText(subtype) ?? "")) return undefined;
  const text = firstText(errors?.[0], result, subtype) ?? "the CLI reported an error";
  const limit = LIMIT_KINDS.get(subtype);
  return limit ? failure(limit, text) : classify(text, firstNumber(api_error_status));
}

/** A result's tokens are one turn's, and its cost is a running total. */
function addUsage(before: Usage | undefined, { usage, total_cost_usd, cost_usd }: RawEvent): Usage {
  const cached = usage?.cache_read_input_tokens;
  return usageOf({
    input: sum(before?.inputTokens, usage?.input_tokens, usage?.cache_creation_input_tokens, cached),
    cached: sum(before?.cachedInputTokens, cached),
    output: sum(before?.outputTokens, usage?.output_tokens),
    cost: firstNumber(total_cost_usd, cost_usd),
  });
}

function contextTokens(usage: RawEvent | undefined): number | undefined {
  return sum(
    usage?.input_tokens,
    usage?.cache_creation_input_tokens,
    usage?.cache_read_input_tokens,
    usage?.output_tokens,
  ) ?? undefined;
}

function windowsOf({ unifiedWindows, status, rateLimitType, resetsAt }: RawEvent): QuotaWindow[] {
  const usedUp = status === "rejected" && firstText(rateLimitType)
    ? { [rateLimitType]: { utilization: 1, resetsAt } }
    : {};
  return Object.entries<RawEvent>({ ...Object(unifiedWindows), ...usedUp })
    .filter(([, window]) => firstNumber(window?.utilization) !== undefined)
    .map(([name, window]) => ({
      name: name.replace("five_hour", "5h").replace("seven_day", "7d"),
      usedPercent: Math.round(window.utilization * 100),
      resetsAt: isoTime(window.resetsAt * 1000),
    }));
}

function detailOf(input: RawEvent | undefined): string | undefined {
  return firstText(input?.command, input?.file_path, input?.pattern, input?.query, input?.report_markdown);
}

/** Reads Claude Code's `stream-json`, which other CLIs have taken up. */
export function claudeReader(): Reader & { always: Handlers } {
  const openCalls = new Set<unknown>();
  let background: string[] = [];
  let wasRejected = false;
  let resetsAt: string | undefined;
  let usage: Usage | undefined;
  let turns: number | undefined;
  /** The last result, and the background task that it waited for. */
  let last: { text?: string; failure?: Failure; awaited?: string } | undefined;
  const withReset = (cause: Failure): Failure => cause.kind === "rate_limit" ? { ...cause, resetsAt } : cause;

  return {
    namesOf: ({ type, subtype }) => [type === "system" ? subtype : type === "user" ? "tool_result" : type],
    sessionFields: ["session_id", "sessionId", "session.id", "session.session_id"],
    always: {
      init(event) {
        const permissionMode = firstText(event.permissionMode, event.permission_mode);
        return [
          { type: "session", model: firstText(event.model), billing: billingOf(event) },
          ...permissionMode ? [details({ permissionMode })] : [],
          // The end of a background task starts another turn, with a result of its own.
          ...last
            ? [{ type: "resumed" } as const, { type: "background", commands: background } as const]
            : [],
        ];
      },
      background_tasks_changed({ tasks }) {
        background = objectsIn(tasks).map(({ description }) => firstText(description) ?? "a task");
        return [{ type: "background", commands: background }];
      },
      rate_limit_event({ rate_limit_info: limit }) {
        resetsAt = limit?.status === "rejected" ? isoTime(limit.resetsAt * 1000) : undefined;
        return [{ type: "quota", windows: windowsOf(limit ?? {}) }];
      },
      command_lifecycle: ({ state, command_uuid: id }) =>
        state === "started" && firstText(id) ? [{ type: "received", id }] : [],
      // With stream input its sandbox asks about each host that is not allowed, and waits.
      control_request({ request_id }) {
        const response = {
          subtype: "success",
          request_id,
          response: { behavior: "deny", message: "Not allowed." },
        };
        return [{ type: "approval", refusal: `${JSON.stringify({ type: "control_response", response })}\n` }];
      },
      api_retry({ error, error_status, attempt }) {
        const status = firstNumber(error_status);
        const isRejected = error === "authentication_failed" || status === 401;
        // One rejection can be a token that is about to be refreshed. The CLI would go on for three minutes.
        const isFatal = isRejected && wasRejected && attempt !== 1;
        wasRejected = isRejected;
        if (isFatal) {
          const text = `the API rejected the login twice (${status ?? 401}, authentication failed)`;
          return [{ type: "failure", failure: failure("auth", text), isFatal }];
        }
        const cause = error_status === null
          ? failure("network", "the API gives no answer")
          : classify(`the API keeps failing (${firstText(error) ?? "unknown"})`, status);
        return [{ type: "retry", cause: withReset(cause) }];
      },
      result(event) {
        const { subtype, structured_output: structured } = event;
        // While a task runs in the background, a result without the report only ends a turn.
        const awaited = structured || event.is_error ? undefined : background[0];
        last = { text: firstText(event.result), failure: failureOf(event), awaited };
        usage = addUsage(usage, event);
        turns = sum(turns, firstNumber(event.num_turns, event.numTurns)) ?? undefined;
        wasRejected = false;
        const ends = Array.from(openCalls, (id) => toolEnd(id));
        openCalls.clear();
        return [
          ...ends,
          ...objectsIn(event.permission_denials).map(({ tool_name, tool_input }) =>
            denied(tool_name, tool_input?.file_path)
          ),
          details({ result: { subtype, usage: event.usage } }),
          { type: "usage", usage, turns },
          { type: "background", commands: background },
          { type: "failure", failure: last.failure ?? null },
          awaited ? { type: "resumed" } : { type: "finished", structured },
          { type: "idle" },
        ];
      },
    },
    progress: {
      assistant: ({ message: answer }) => [
        { type: "usage", contextTokens: contextTokens(answer?.usage) },
        ...objectsIn(answer?.content).flatMap(({ type, id, name, input, text }): WorkerEvent[] => {
          if (type !== "tool_use") return firstText(text) ? [message(text)] : [];
          openCalls.add(id);
          wasRejected = false;
          return [toolStart(id, name, detailOf(input))];
        }),
      ],
      tool_result: ({ message: answer }) =>
        objectsIn(answer?.content).filter(({ type }) => type === "tool_result")
          .map(({ tool_use_id: id, is_error, content }) => {
            openCalls.delete(id);
            return toolEnd(id, is_error ? firstText(content, content?.[0]?.text) ?? "failed" : undefined);
          }),
    },
    end({ succeeded }) {
      let cause = last?.failure && withReset(last.failure);
      if (succeeded && !last) cause = failure("no_output", "the CLI exited without a result event");
      if (succeeded && last?.awaited) {
        cause ??= failure(
          "worker_error",
          `the CLI exited while its worker still waited for: ${last.awaited}`,
        );
      }
      // Only a result holds the report. The messages before it are remarks.
      return [message(last?.text), ...failed(cause)];
    },
  };
}
