/** One answer of the model: text, or a call of a tool. A `freeform` tool takes text rather than JSON. */
export type Reply = { text: string } | { tool: string; input; freeform?: boolean; namespace?: string };

/** How one vendor's API spells a scripted turn. */
export interface WireFormat {
  name: string;
  /** Matches the path of a request for a completion. */
  path: RegExp;
  write(path: string, content: string): Reply;
  shell(command: string): Reply;
  /** How a schema is answered, where that is not plain JSON text. */
  report?(value): Reply;
  /** What the tools answered so far, according to a request's body. */
  toolResults(body): unknown[];
  /** The server-sent events of a reply. `id` is unique to the request. */
  stream(reply: Reply, id: string, body): string[];
  /** A reply in one piece, for a request that asks for no stream. */
  whole?(reply: Reply, id: string, body): object;
}

/** The tokens that every reply claims. */
export const USAGE = { input: 100, output: 20 };

/** An event with data alone. */
export const dataEvent = (data) => `data: ${JSON.stringify(data)}\n\n`;

/** An event that names its type twice, as Anthropic's and OpenAI's newer APIs do. */
export const namedEvent = (type, data = {}) => `event: ${type}\n${dataEvent({ type, ...data })}`;
