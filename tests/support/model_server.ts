// A scripted model on loopback. One script serves every CLI: the request's path picks the wire format.
import { anthropicMessages } from "../../src/doctor/self_test/anthropic_messages.ts";
import { type Action, replyFor } from "../../src/doctor/self_test/format.ts";
import { gemini } from "./wire/gemini.ts";
import { openaiChat } from "./wire/openai_chat.ts";
import { openaiResponses } from "../../src/doctor/self_test/openai_responses.ts";

const FORMATS = [anthropicMessages, openaiResponses, openaiChat, gemini];

const TITLE_REQUEST =
  /You are a title generator|You are naming a coding session|generating the session title|Generate a concise, single-line task title/;

const ERROR_TYPES = {
  400: "invalid_request_error",
  401: "authentication_error",
  404: "not_found_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};

/** A request for a turn, as the CLI sent it. */
export interface ModelRequest {
  format: string;
  headers: Headers;
  /** The body as sent, its size, and its parsed form. */
  text: string;
  bytes: number;
  body;
  /** What the tools answered so far, oldest first. */
  toolResults: string[];
}

/** What the model does with one request. An HTTP error stays, answering every retry, unless it is `once`. */
export type Turn =
  | Action
  | { status: number; message?: string; once?: boolean; error?: object; headers?: Record<string, string> }
  | { hang: true }
  | ((request: ModelRequest) => Turn | Promise<Turn>);

function failure(status, { message = `scripted HTTP ${status}`, error = {}, headers = {} } = {}) {
  const body = { type: "error", error: { type: ERROR_TYPES[status] ?? "api_error", message, ...error } };
  return Response.json(body, { status, headers });
}

/**
 * Answers each request with the script's next turn, and with HTTP 400 once the script has run out.
 *
 *     await using model = new ModelServer([{ write: "b.txt", content: "hi\n" }, { shell: "ls" }, { text: "Done." }]);
 *     await useRealCli(scratch, "claude", model);
 *     …
 *     assert.match(model.requests[2].toolResults[1], /b\.txt/);
 *
 * A `{ text }` or a `{ report }` ends the worker's run.
 */
export class ModelServer {
  /** The requests so far, without those for a session's title. */
  requests: ModelRequest[] = [];
  /** The turns still to come. A test may change them between runs. */
  script: Turn[];
  #closing = Promise.withResolvers<void>();
  #server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => this.#answer(request));
  url = `http://127.0.0.1:${this.#server.addr.port}`;

  constructor(script: Turn[] = []) {
    this.script = [...script];
  }

  /** What the tools answered, as of the latest request. */
  get toolResults() {
    return this.requests.at(-1)?.toolResults ?? [];
  }

  async #answer(http: Request) {
    const format = FORMATS.find(({ path }) => path.test(new URL(http.url).pathname));
    if (!format || http.method !== "POST") return failure(404, { message: "not a request for a completion" });
    const sent = await http.bytes();
    const text = new TextDecoder().decode(sent);
    const body = JSON.parse(text);
    const toolResults = format.toolResults(body)
      .map((result) => typeof result === "string" ? result : JSON.stringify(result));
    const request = {
      format: format.name,
      headers: http.headers,
      text,
      bytes: sent.length,
      body,
      toolResults,
    };
    const turn = TITLE_REQUEST.test(text) ? { text: "Scripted session" } : await this.#nextTurn(request);
    if ("status" in turn) return failure(turn.status, turn);
    if ("hang" in turn) return this.#closing.promise.then(() => failure(503));
    const [reply, id] = [replyFor(turn, format), crypto.randomUUID().replaceAll("-", "")];
    if (format.whole && !body.stream) return Response.json(format.whole(reply, id, body));
    const events = format.stream(reply, id, body);
    return new Response(events.join(""), { headers: { "content-type": "text/event-stream" } });
  }

  async #nextTurn(request: ModelRequest) {
    this.requests.push(request);
    let turn = this.script.shift();
    if (!turn) return { status: 400, message: "the model's script has no turn left" };
    while (typeof turn === "function") turn = await turn(request);
    if ("status" in turn && !turn.once) this.script.unshift(turn);
    return turn;
  }

  async [Symbol.asyncDispose]() {
    this.#closing.resolve();
    await this.#server.shutdown();
  }
}
