// A scripted model on loopback, and what points a CLI at it.
import { anthropicMessages } from "./anthropic_messages.ts";
import { type Action, replyFor, type WireFormat } from "./format.ts";
import { openaiResponses } from "./openai_responses.ts";

/** The variables, and the files in its home, that make a CLI talk to one server and no other. */
export interface Redirection {
  env: Record<string, string>;
  files?: Record<string, string>;
}

/** The CLIs whose model can be scripted, by their agent's key. */
export const SCRIPTABLE: Record<string, { format: WireFormat; redirect(url: string): Redirection }> = {
  claude: {
    format: anthropicMessages,
    redirect: (url) => ({
      env: {
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: "dummy",
        DISABLE_AUTOUPDATER: "1",
        DISABLE_TELEMETRY: "1",
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      },
    }),
  },
  codex: {
    format: openaiResponses,
    redirect: (url) => ({
      env: { MOCK_API_KEY: "dummy" },
      files: {
        ".codex/installation_id": crypto.randomUUID(),
        ".codex/config.toml": [
          'model_provider = "mock"',
          "check_for_update_on_startup = false",
          "analytics.enabled = false",
          "features.plugins = false",
          // A scratch home lies under /tmp, where the sandbox would let a worker write to it.
          "sandbox_workspace_write.exclude_slash_tmp = true",
          "[model_providers.mock]",
          'name = "mock"',
          `base_url = "${url}/v1"`,
          'wire_api = "responses"',
          'env_key = "MOCK_API_KEY"',
          "",
        ].join("\n"),
      },
    }),
  },
};

/** Answers each request with the script's next action. Once there is none, it never answers. */
export class ScriptedModel {
  script: Action[] = [];
  /** The body of each request so far. */
  readonly requests: string[] = [];
  /** How many unanswered requests still have their connection. */
  waiting = 0;
  readonly #closing = new AbortController();
  readonly url: string;

  constructor(private format: WireFormat) {
    const options = { hostname: "127.0.0.1", port: 0, signal: this.#closing.signal, onListen(): void {} };
    this.url = `http://127.0.0.1:${Deno.serve(options, (request) => this.#answer(request)).addr.port}`;
  }

  async #answer(request: Request): Promise<Response> {
    if (request.method !== "POST" || !this.format.path.test(new URL(request.url).pathname)) {
      return new Response(null, { status: 404 });
    }
    const text = await request.text();
    this.requests.push(text);
    const action = this.script.shift();
    const headers = { "content-type": "text/event-stream" };
    if (action) {
      const id = crypto.randomUUID().replaceAll("-", "");
      return new Response(this.format.stream(replyFor(action, this.format), id, JSON.parse(text)).join(""), {
        headers,
      });
    }
    this.waiting++;
    return new Response(new ReadableStream({ cancel: () => void this.waiting-- }), { headers });
  }

  [Symbol.dispose](): void {
    this.#closing.abort();
  }
}
