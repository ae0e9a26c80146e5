// Our own events, into which every CLI's output is read.
import type { Failure } from "./failures.ts";

/** Tokens and cost. Null is unknown, not zero. */
export interface Usage {
  /** All input, the cached part included. */
  inputTokens: number | null;
  cachedInputTokens: number | null;
  outputTokens: number | null;
  costUsd: number | null;
}

/** One JSON object from a CLI. Its shape is the vendor's, so each reader checks what it takes. */
// deno-lint-ignore no-explicit-any
export type RawEvent = Record<string, any>;

/** How much of a subscription's allowance for one span of time is used. A span is named as `5h` or `7d`. */
export interface QuotaWindow {
  name: string;
  usedPercent: number;
  resetsAt?: string;
}

/** Something that a worker said or did. */
export type WorkerEvent =
  /** Facts about the session. Each replaces what was known; `details` are the CLI's own values, merged by key. */
  | { type: "session"; id?: string; model?: string; billing?: "subscription" | "api_key"; details?: RawEvent }
  /** A message of the model. One that `continues` is added to the one before. */
  | { type: "message"; text: string; continues?: boolean }
  /** A remark of the CLI's own, such as a warning. It is only for the log. */
  | { type: "notice"; text: string }
  /** `detail` is its command or its file. A call that the CLI reports only afterwards starts and ends at once. */
  | { type: "tool_start"; id?: string; name: string; detail?: string }
  | { type: "tool_end"; id?: string; error?: string }
  | { type: "denied"; tool: string; path?: string }
  /** The commands that are now running in the background. */
  | { type: "background"; commands: string[] }
  /** A model request has failed, and will be made again. */
  | { type: "retry"; cause: Failure }
  /** The totals so far. `contextTokens` are those of the latest request. */
  | { type: "usage"; usage?: Usage; turns?: number; toolCalls?: number; contextTokens?: number }
  /** With `isFatal`, the worker need not be waited for. Null takes back a failure that it has recovered from. */
  | { type: "failure"; failure: Failure | null; isFatal?: boolean }
  /** The worker has given its final result, and has only to exit. `structured` answers the report schema. */
  | { type: "finished"; structured?: unknown }
  | { type: "quota"; windows: QuotaWindow[] }
  /** A message that was sent to its stdin is in the conversation. */
  | { type: "received"; id: string }
  /** It waits for an approval on its stdin. `refusal` is the line that denies it. */
  | { type: "approval"; refusal: string }
  /** It will not exit until its stdin ends. */
  | { type: "idle" }
  /** It has begun another turn after all. */
  | { type: "resumed" };

/** Turns a CLI's event of one name into ours. */
export type Handlers = Record<string, (raw: RawEvent) => WorkerEvent[]>;

/** What is known once a worker has ended. */
export interface Ending {
  /** Whether it exited by itself with code 0. */
  succeeded: boolean;
  /** The content of `finalPath`, if the CLI wrote one. */
  finalText(): string | undefined;
  /** All of stdout, for a CLI that prints text or one document. */
  stdout(): string;
  /** The end of stderr. */
  stderr: string;
  /** `privateDir` is the CLI's folder in the store, as the launch was given it. */
  context: { privateDir: string };
}

/**
 * Reads one worker's output. Each table has a handler for each name of event that matters, and a line that holds
 * none of those names is never parsed.
 */
export interface Reader {
  /** The names that an event goes by, such as its type. Each must stand in its line as a JSON key or string. */
  namesOf(raw: RawEvent): unknown[];
  /** Every such event is read. */
  always?: Handlers;
  /** In a flood only the last of each name is read. */
  latest?: Handlers;
  /** These serve progress and counts, and in a flood are passed over. */
  progress?: Handlers;
  /** Where any event may name its session, as dotted paths. */
  sessionFields?: string[];
  /** What its tools answered, where the stream leaves some of that out. */
  toolOutput?(): string;
  /** What can be read only at the end: plain text, a file, stderr. */
  end?(ending: Ending): WorkerEvent[];
}
