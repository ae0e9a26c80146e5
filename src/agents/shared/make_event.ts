// Makes our events from a CLI's values, which may have any shape.
import type { RawEvent, Usage, WorkerEvent } from "../events.ts";
import type { Failure } from "../failures.ts";
import type { Settings } from "../types.ts";
import { firstText, sum } from "./values.ts";

/** Usage from a CLI's figures. */
export function usageOf(
  figures: { input?: unknown; cached?: unknown; output?: unknown; cost?: unknown },
): Usage {
  return {
    inputTokens: sum(figures.input),
    cachedInputTokens: sum(figures.cached),
    outputTokens: sum(figures.output),
    costUsd: sum(figures.cost),
  };
}

/** Values that only this CLI has. */
export function details(details: RawEvent): WorkerEvent {
  return { type: "session", details };
}

/** A message that replaces the one before. With no text, the worker has none. */
export function message(text: unknown): WorkerEvent {
  return { type: "message", text: firstText(text) ?? "" };
}

/** Whether the report holds every message. One that starts with its status can only be the last. */
export function keepsAllMessages({ options, structured }: Settings): boolean {
  return Boolean(options?.allMessages) && !structured;
}

/** Makes the events for a worker's messages in turn, as paragraphs of one report if it keeps them all. */
export function paragraphs(settings: Settings): (text: string) => WorkerEvent {
  if (!keepsAllMessages(settings)) return message;
  let hasText = false;
  return (text) => {
    const gap = hasText && text ? "\n\n" : "";
    hasText ||= text !== "";
    return { type: "message", text: gap + text, continues: true };
  };
}

export function toolStart(id: unknown, name: unknown, detail?: unknown): WorkerEvent {
  return {
    type: "tool_start",
    id: firstText(id),
    name: firstText(name) ?? "a tool",
    detail: firstText(detail),
  };
}

export function toolEnd(id: unknown, error?: string): WorkerEvent {
  return { type: "tool_end", id: firstText(id), error };
}

/** A tool call whose end the CLI does not tell apart from its start. */
export function toolCall(name: unknown): WorkerEvent[] {
  return [toolStart(undefined, name), toolEnd(undefined)];
}

export function denied(tool: unknown, path?: unknown): WorkerEvent {
  return {
    type: "denied",
    tool: firstText(tool) ?? "a tool",
    ...firstText(path) && { path: firstText(path) },
  };
}

/** The event for a failure, if there is one. */
export function failed(failure: Failure | undefined): WorkerEvent[] {
  return failure ? [{ type: "failure", failure }] : [];
}
