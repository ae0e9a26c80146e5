import type { Context } from "../../system/context.ts";
import type { RawEvent, Reader, WorkerEvent } from "../events.ts";
import { classify, type Failure } from "../failures.ts";
import { failed, message, toolEnd, toolStart, usageOf } from "../shared/make_event.ts";
import { firstNumber, firstText, objectsIn } from "../shared/values.ts";
import { resetTime, windowsIn } from "./limits.ts";
import { lastOfRollout, toolOutputSince } from "./rollout.ts";

const TOOL_ITEMS = ["command_execution", "file_change", "mcp_tool_call", "web_search"];

/** Codex names no tools, so a call goes by its command or else by its kind. */
function nameOf({ command, type }: RawEvent): string {
  return firstText(command) ?? type;
}

function otherItem({ type, text, message: warning }: RawEvent): WorkerEvent[] {
  if (firstText(text)) return [message(text)];
  const remark = firstText(warning, type);
  return remark ? [{ type: "notice", text: remark }] : [];
}

/** Reads `codex exec --json`. */
export function codexReader(context: Context): Reader {
  const openCalls = new Map<unknown, string>();
  let thread: string | undefined;
  let answer: string | undefined;
  let cause: Failure | undefined;
  let turns = 0;
  const startedAt = Date.now();
  const start = (item: RawEvent): WorkerEvent[] => {
    if (!TOOL_ITEMS.includes(item?.type) || openCalls.has(item.id)) return [];
    openCalls.set(item.id, nameOf(item));
    const files = objectsIn(item.changes).map(({ kind, path }) => `${kind} ${path}`).join(", ");
    return [toolStart(item.id, nameOf(item), files)];
  };

  return {
    namesOf: ({ type, item }) => [item?.type === "agent_message" ? item.type : type],
    sessionFields: ["thread_id", "threadId", "thread.thread_id", "thread.id"],
    always: {
      "thread.started"({ thread_id }) {
        thread = firstText(thread_id);
        return [];
      },
      "turn.failed"({ error }) {
        cause = classify(firstText(error?.message) ?? "the turn failed");
        return [...failed(cause), { type: "finished" }];
      },
      "turn.completed": ({ usage }) => [
        {
          type: "usage",
          turns: ++turns,
          usage: usageOf({
            input: usage?.input_tokens,
            cached: usage?.cached_input_tokens,
            output: usage?.output_tokens,
          }),
        },
        // It ends the commands that are still running.
        { type: "background", commands: [...openCalls.values()] },
        { type: "finished" },
      ],
    },
    latest: {
      agent_message({ item }) {
        answer = firstText(item?.text);
        return [message(answer)];
      },
    },
    progress: {
      error: ({ message: text }) => [{ type: "retry", cause: classify(firstText(text) ?? "") }],
      "item.started": ({ item }) => start(item),
      "item.completed"({ item }) {
        if (!TOOL_ITEMS.includes(item?.type)) return otherItem(item ?? {});
        const started = start(item);
        openCalls.delete(item.id);
        const code = firstNumber(item.exit_code);
        return [...started, toolEnd(item.id, code ? `exit ${code}` : undefined)];
      },
    },
    // A command that its sandbox stops at once has no event.
    toolOutput: () => toolOutputSince(startedAt, lastOfRollout(thread, context)),
    end({ finalText }) {
      const windows = windowsIn(lastOfRollout(thread, context));
      return [
        { type: "quota", windows },
        // The model's reasoning comes as messages too, but is never the report.
        message(firstText(finalText()?.trim(), answer?.trim())),
        ...cause?.kind === "rate_limit"
          ? failed({ ...cause, resetsAt: resetTime(cause.message, windows) })
          : [],
      ];
    },
  };
}
