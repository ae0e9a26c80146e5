import type { RawEvent } from "../../agents/events.ts";

/** One answer of the model: text, or a call of a tool. A `freeform` tool takes text rather than JSON. */
export type Reply = { text: string } | {
  tool: string;
  input: unknown;
  freeform?: boolean;
  namespace?: string;
};

/** How one vendor's API spells a scripted turn. */
export interface WireFormat {
  name: string;
  /** Matches the path of a request for a completion. */
  path: RegExp;
  write(path: string, content: string): Reply;
  shell(command: string): Reply;
  /** How a schema is answered, where that is not plain JSON text. */
  report?(value: unknown): Reply;
  /** What the tools answered so far, according to a request's body. */
  toolResults(body: RawEvent): unknown[];
  /** The server-sent events of a reply. `id` is unique to the request. */
  stream(reply: Reply, id: string, body: RawEvent): string[];
  /** A reply in one piece, for a request that asks for no stream. */
  whole?(reply: Reply, id: string, body: RawEvent): object;
}

/** The tokens that every reply claims. */
export const USAGE = { input: 100, output: 20 };

/** An event with data alone. */
export function dataEvent(data: unknown): string {
  return `data: ${JSON.stringify(data)}\n\n`;
}

/** An event that names its type twice, as Anthropic's and OpenAI's newer APIs do. */
export function namedEvent(type: string, data: object = {}): string {
  return `event: ${type}\n${dataEvent({ type, ...data })}`;
}

/** What a model does in one turn, whatever its vendor. */
export type Action = Reply | { write: string; content: string } | { shell: string } | { report: unknown };

/** An action as a vendor spells it. */
export function replyFor(action: Action, format: WireFormat): Reply {
  if ("write" in action) return format.write(action.write, action.content);
  if ("shell" in action) return format.shell(action.shell);
  if ("report" in action) return format.report?.(action.report) ?? { text: JSON.stringify(action.report) };
  return action;
}
