// A scratch world for the delegate-* scripts, with stand-ins that report as each CLI does.
import assert from "node:assert/strict";
import { join } from "node:path";
import { shellWord } from "../../src/system/text.ts";
import { finish, notePid, opening, print, SESSION, World } from "../relay/world.ts";
import { exists, readJson, until } from "../support/scratch.ts";

export const REQUEST = "# Objective\nRename the flag.\n\n## Scope\nsrc/ only\n";
export const REPORT = "# Summary\nRenamed it.\n\n## Changed files\n- a.txt\n";
export const TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/;
/** It ends by itself after a minute, so that a failing test leaves no process behind for good. */
export const HANG = `${notePid("worker")}; exec sleep 60`;

/** A model for each CLI's command. */
export const MODELS = { claude: "haiku", codex: "gpt-5.1", devin: "swe-2", agent: "composer-2.5" };

/** The word after a flag. */
export const after = (argv, flag) => argv.includes(flag) ? argv[argv.indexOf(flag) + 1] : undefined;

/** Shell text for the word after a flag in the stand-in's own arguments. */
export const argAfter = (flag) =>
  `"$(last=; for arg; do [ "$last" != ${flag} ] || echo "$arg"; last=$arg; done)"`;

/** Keeps and names the session as Claude Code does. */
const SAVE_SESSION = `id=${argAfter("--session-id")}${argAfter("--resume")}
[ -z "$id" ] || { mkdir -p ~/.claude/projects/repo; : > ~/.claude/projects/repo/$id.jsonl; }
echo '{"type":"system","subtype":"init","session_id":"'"\${id:-${SESSION}}"'"}'`;

/** Asserts what `expected` names: objects in part, arrays and scalars whole, and text by a RegExp. */
export function assertSubset(actual, expected, path = "") {
  if (expected instanceof RegExp) {
    return assert.match(actual, expected, `${path} is ${JSON.stringify(actual)}`);
  }
  if (expected === null || typeof expected !== "object" || Array.isArray(expected)) {
    return assert.deepEqual({ [path]: actual }, { [path]: expected });
  }
  assert.ok(actual && typeof actual === "object", `${path} is ${JSON.stringify(actual)}`);
  for (const key of Object.keys(expected)) assertSubset(actual[key], expected[key], `${path}.${key}`);
}

/** Asserts an exit code, with the reason on stderr and nothing on stdout. */
export function assertFails(run, code, pattern = /./) {
  assert.deepEqual([run.code, run.stdout], [code, ""], run.stderr);
  assert.match(run.stderr, pattern);
}

/** A shell command that ends a run as the CLI does, with `text` as its last message. */
export function says(cli, text, extra = {}) {
  if (cli === "agent") {
    return print(
      { type: "system", subtype: "init", session_id: SESSION },
      { type: "assistant", message: { content: [{ type: "text", text: "Looking." }] } },
      { type: "tool_call", subtype: "started", tool_call: { readToolCall: { args: {} } } },
      { type: "tool_call", subtype: "completed", tool_call: { readToolCall: { args: {} } } },
      { type: "assistant", message: { content: [{ type: "text", text }] } },
      {
        ...{ type: "result", subtype: "success", is_error: false, session_id: SESSION },
        ...{ result: `Looking.${text}`, usage: { inputTokens: 300, outputTokens: 60, cacheReadTokens: 0 } },
        ...extra,
      },
    );
  }
  if (cli === "grok") {
    const usage = { input_tokens: 300, output_tokens: 60 };
    return print(
      ...[{ type: "text", data: "Looking." }, { type: "usage", usage }],
      { type: "tool_call", toolCallId: "1", toolName: "read_file" },
      ...[{ type: "text", data: text.slice(0, 9) }, { type: "text", data: text.slice(9) }],
      { type: "usage", usage },
      { type: "end", stopReason: "end_turn", sessionId: SESSION, usage, ...extra },
    );
  }
  if (cli !== "devin") return finish(cli, text, extra);
  const exported = {
    session_id: SESSION,
    steps: [{ source: "agent", message: "Looking." }, { source: "agent", message: text }],
    final_metrics: { total_prompt_tokens: 300, total_completion_tokens: 60 },
    ...extra,
  };
  return `${print(exported)} > ${argAfter("--export")}; printf 'Looking.\\n%s\\n' ${shellWord(text)}`;
}

/** A shell command that ends a run with a report, in the form that the CLI is asked for. */
export function reports(cli, markdown = REPORT, status = "completed", extra = {}) {
  const report = { status, report_markdown: markdown };
  if (cli === "claude") return says(cli, "", { structured_output: report, ...extra });
  return says(
    cli,
    cli === "codex" ? JSON.stringify(report) : `---\nstatus: ${status}\n---\n${markdown}`,
    extra,
  );
}

/** The arguments of `prepare` and `run`. `last` is the session mode of one and the selector of the other. */
export function callOf({ type = "chore", model = "haiku", chain = "", requester = "caller-1", last = "" }) {
  return [type, "DELEGATE_TEST_MODEL", model, chain, requester, last];
}

export class ScriptWorld extends World {
  work = join(this.root, "work");

  constructor(cli) {
    super(cli);
    this.env.DELEGATE_WORK_DIR = this.work;
  }

  override does(script, version?) {
    if (this.cli === "grok") script = `if [ "$1" = models ]; then echo '* grok-build'; exit; fi\n${script}`;
    if (this.cli === "agent") script = `if [ "$1" = create-chat ]; then echo ${SESSION}; exit; fi\n${script}`;
    if (this.cli === "claude") script = `${SAVE_SESSION}\n${script}`;
    const first = this.cli === "codex" ? print(opening("codex")) : "";
    this.worker(this.cli, `${first}\n${script}`, version ?? "echo 2026.08.25-abc1234");
  }

  override succeeds(script = "", version?) {
    this.does(`${script}\n${reports(this.cli)}`, version);
  }

  /** Starts a script. `done` has the JSON that it printed and the files that this names, and no stack trace. */
  begin(name, args, options = {}) {
    const { child, done } = this.start(name, args, { stdin: REQUEST, ...options });
    return {
      child,
      done: done.then((run) => {
        assert.doesNotMatch(run.stderr, /Uncaught|^\s+at .*:\d+:\d+/m);
        const json = run.stdout.startsWith("{") ? JSON.parse(run.stdout) : undefined;
        return { ...run, output: run.stdout + run.stderr, json, ...filesOf(json) };
      }),
    };
  }

  script(...how: Parameters<ScriptWorld["begin"]>) {
    return this.begin(...how).done;
  }

  prepare(call = {}, options = {}) {
    return this.script("prepare", callOf({ model: MODELS[this.cli], ...call }), options);
  }

  /** The JSON of a `prepare` that must succeed. */
  async prepared(call = {}, options = {}) {
    const { json, output } = await this.prepare(call, options);
    assert.ok(json, output);
    return json;
  }

  /** Starts the dispatch of what `prepare` printed. */
  beginDispatch(plan, options = {}) {
    const { child, done } = this.begin("dispatch", dispatchOf(plan), { stdin: "", ...options });
    return { child, done: done.then((run) => ({ ...run, ...filesOf(plan) })) };
  }

  dispatch(plan, options = {}) {
    return this.beginDispatch(plan, options).done;
  }

  /** `run`, on the world's CLI unless the call names a model. */
  delegate(call = {}, options = {}) {
    return this.script("run", callOf({ model: MODELS[this.cli], ...call }), options);
  }
}

/** The arguments of `dispatch`, from what `prepare` printed. */
export function dispatchOf(plan) {
  return [
    ...[plan.model, plan.task_type_chain.at(-1), plan.request_file, plan.response_file],
    ...[plan.run_dir, plan.observe_file, plan.session_mode, plan.resume_id, plan.backend_session_home],
  ].map((word) => word ?? "");
}

/** The response and the observe file that a script's JSON names, as far as they exist. */
export function filesOf(paths) {
  const read = (path) => path && exists(path) ? readJson(path) : undefined;
  return { response: read(paths?.response_file), observe: read(paths?.observe_file) };
}

export const eventKinds = (observe) => observe.events.map(({ kind }) => kind);

/** Fails if a script only returned because the worker's minute was over. */
export async function promptly(done) {
  let ended;
  done.then(() => ended = true, () => ended = true);
  await until("the script has ended", () => ended, 45_000);
  return done;
}

/** Registers one test for each of `clis`, each in a world of its own. */
export function test(name, clis, body: (world: ScriptWorld) => Promise<unknown>) {
  for (const cli of [clis].flat()) {
    Deno.test(`scripts, ${cli}: ${name}`, async () => {
      await using world = new ScriptWorld(cli);
      await body(world);
    });
  }
}

/** Registers one test whose cases mostly wait, and so run at the same time. */
export function testTogether(name, cases: [string, string, (world: ScriptWorld) => Promise<unknown>][]) {
  Deno.test(`scripts: ${name}`, async (t) => {
    const ends = await Promise.allSettled(cases.map(async ([, cli, body]) => {
      await using world = new ScriptWorld(cli);
      await body(world);
    }));
    for (const [at, end] of ends.entries()) {
      await t.step(`${cases[at][1]}: ${cases[at][0]}`, () => {
        if (end.status === "rejected") throw end.reason;
      });
    }
  });
}
