// What a worker's events add up to.
import type { QuotaWindow, RawEvent, Usage, WorkerEvent } from "./events.ts";
import type { Failure } from "./failures.ts";

/** What a worker's output has said so far. */
export interface Transcript {
  sessionId?: string;
  /** The model that the CLI says it runs. */
  model?: string;
  message?: string;
  /** The answer to the report schema, where the CLI gives it apart from the message. */
  structured?: unknown;
  /** The worker has given its final result, and has only to exit. */
  finished?: boolean;
  /** When it gave that result, as a time in milliseconds. */
  finishedAt?: number;
  failure?: Failure;
  /** The failure is certain, so the worker need not be waited for. */
  isFatal?: boolean;
  /** Model requests that have failed in a row. */
  retries: number;
  /** Why the last of them failed. */
  retryCause?: Failure;
  usage?: Usage;
  billing?: "subscription" | "api_key";
  quota?: QuotaWindow[];
  turns?: number;
  toolCalls: number;
  /** What the tool calls that have not returned are doing, by their id. */
  openCalls: Map<string | undefined, string>;
  /** The commands that it has running in the background; once it has finished, those that it had then. */
  background: string[];
  /** Whether a flood of events was passed over, which leaves `toolCalls` short. */
  sampled?: boolean;
  /** When the model first called a tool, as a time in milliseconds. */
  answeredAt?: number;
  /** The tool in use, for a progress line. */
  activity?: string;
  /** The tokens of the latest request, where the CLI tells as it goes. */
  liveTokens?: number;
  deniedTools: string[];
  /** The files that those calls were for, where the CLI tells. */
  deniedPaths: string[];
  /** The values that only this CLI has. */
  details: RawEvent;
}

/** The transcript of a worker that has said nothing. */
export function emptyTranscript(): Transcript {
  return {
    retries: 0,
    toolCalls: 0,
    openCalls: new Map(),
    background: [],
    deniedTools: [],
    deniedPaths: [],
    details: {},
  };
}

function setFinished(transcript: Transcript, finished: boolean): void {
  transcript.finished = finished;
  transcript.finishedAt = finished ? transcript.finishedAt ?? Date.now() : undefined;
}

/** Folds one event into the transcript. */
export function applyEvent(transcript: Transcript, event: WorkerEvent): void {
  // Nothing that a worker says while it is being stopped can undo a fatal failure.
  if (transcript.isFatal && event.type !== "message") return;
  switch (event.type) {
    case "session":
      transcript.sessionId = event.id ?? transcript.sessionId;
      transcript.model = event.model ?? transcript.model;
      transcript.billing = event.billing ?? transcript.billing;
      Object.assign(transcript.details, event.details);
      break;
    case "message":
      transcript.message = (event.continues && transcript.message || "") + event.text;
      if (event.text) transcript.retries = 0;
      break;
    case "tool_start":
      transcript.toolCalls++;
      transcript.activity = event.name;
      transcript.answeredAt ??= Date.now();
      transcript.retries = 0;
      transcript.openCalls.set(event.id, event.detail ?? event.name);
      setFinished(transcript, false);
      break;
    case "tool_end":
      transcript.openCalls.delete(event.id);
      break;
    case "denied":
      transcript.deniedTools.push(event.tool);
      if (event.path) transcript.deniedPaths.push(event.path);
      break;
    case "background":
      // A CLI ends those commands as it stops, and may then report that none is left.
      if (!transcript.finished) transcript.background = event.commands;
      break;
    case "retry":
      transcript.retries++;
      transcript.retryCause = event.cause;
      break;
    case "usage":
      transcript.usage = event.usage ?? transcript.usage;
      transcript.turns = event.turns ?? transcript.turns;
      transcript.toolCalls = event.toolCalls ?? transcript.toolCalls;
      transcript.liveTokens = event.contextTokens ?? transcript.liveTokens;
      break;
    case "failure":
      transcript.failure = event.failure ?? undefined;
      transcript.isFatal = event.isFatal;
      if (!event.failure) transcript.retries = 0;
      break;
    case "finished":
      transcript.structured = event.structured;
      transcript.retries = 0;
      setFinished(transcript, true);
      break;
    case "quota":
      if (event.windows.length) transcript.quota = event.windows;
      break;
    case "resumed":
      setFinished(transcript, false);
  }
}
