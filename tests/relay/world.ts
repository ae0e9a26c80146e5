// A scratch world with one stand-in CLI, and the events that it can print.
import assert from "node:assert/strict";
import { join } from "node:path";
import { shellWord } from "../../src/system/text.ts";
import { exists, isAlive, readJson, readText, Scratch, until } from "../support/scratch.ts";

export const CLIS = ["claude", "codex"];
export const SESSION = "01a2d767-45e8-7cf0-b7a4-574fb42ba856";
export const BRIEF = "Fix the test.\n";

export const recording = (name) => join(import.meta.dirname!, "../fixtures/streams", `${name}.jsonl`);

/** The event that names the session. */
export function opening(cli, id = SESSION) {
  return cli === "claude"
    ? { type: "system", subtype: "init", session_id: id }
    : { type: "thread.started", thread_id: id };
}

/** The events that end a good run. */
export function closing(cli, text = "Done.", extra = {}) {
  const usage = { input_tokens: 300, output_tokens: 60 };
  return cli === "claude"
    ? [{ type: "result", subtype: "success", is_error: false, result: text, usage, ...extra }]
    : [
      { type: "item.completed", item: { type: "agent_message", text } },
      { type: "turn.completed", usage, ...extra },
    ];
}

/** A shell command that prints events, one a line. */
export const print = (...events) =>
  `printf '%s\\n' ${events.map((event) => shellWord(JSON.stringify(event))).join(" ")}`;

/** A shell command that puts its input where Codex's `-o` points. */
export const SAVE_FINAL =
  `{ last=; for arg; do [ "$last" != -o ] || cat > "$arg"; last=$arg; done; } 2>/dev/null`;

/** A shell command that ends a good run as the CLI does. */
export function finish(cli, text = "Done.", extra = {}) {
  const events = print(...closing(cli, text, extra));
  return cli === "claude" ? events : `${events}; printf %s ${shellWord(text)} | ${SAVE_FINAL}`;
}

/** A shell command that notes a pid (the shell's own, or `$!`) for `World.pid`. */
export const notePid = (name, pid = "$$") => `echo ${pid} > "$SCRATCH/${name}.pid"`;

/** Asserts the fields that `expected` names, and no others. */
export function assertFields(actual, expected, message?) {
  const named = Object.fromEntries(Object.keys(expected).map((key) => [key, actual?.[key]]));
  assert.deepEqual(named, expected, ...message ? [message] : []);
}

/** Asserts that a run was refused in one line, before anything was started or created. */
export function assertRefused(world, run, pattern) {
  assert.equal(run.code, 2, run.stderr + run.stdout);
  assert.match(run.stderr, /^relay: [^\n]+\n$/);
  assert.match(run.stderr, pattern);
  assert.deepEqual([run.stdout, exists(world.out), world.called], ["", false, undefined]);
}

export class World extends Scratch {
  out = join(this.root, "out");
  store = join(this.home, ".local/state/delegate");

  constructor(readonly cli) {
    super();
    this.succeeds();
  }

  /** The worker names its session, then runs `script`. */
  does(script, version?) {
    this.worker(this.cli, `${print(opening(this.cli))}\n${script}`, version);
  }

  /** The worker runs `script`, then reports success. */
  succeeds(script = "", version?) {
    this.does(`${script}\n${finish(this.cli)}`, version);
  }

  get called() {
    return this.call(this.cli);
  }

  /** Starts the relay. `done` has `result` too, and proves that no stack trace was printed. */
  launch(args: string[] = [], { out = this.out, ...options }: Record<string, unknown> = {}) {
    const { child, done } = this.start(
      "relay",
      ["--implementer", this.cli, ...out ? ["--out-dir", String(out)] : [], ...args],
      { stdin: BRIEF, ...options },
    );
    return {
      child,
      done: done.then((run) => {
        assert.doesNotMatch(run.stderr, /Uncaught|^\s+at .*:\d+:\d+/m);
        const path = out ? join(String(out), "result.json") : run.stdout.match(/^result: (.*)$/m)?.[1];
        return { ...run, result: path && exists(path) ? readJson(path) : undefined };
      }),
    };
  }

  relay(...how: Parameters<World["launch"]>) {
    return this.launch(...how).done;
  }

  artifact(name) {
    return readText(join(this.out, name));
  }

  /** Waits for the pid that `notePid` writes. */
  pid(name) {
    const file = join(this.root, `${name}.pid`);
    return until(`${name} has started`, () => exists(file) && Number(readText(file)));
  }

  async assertGone(...names) {
    for (const name of names) assert.equal(isAlive(await this.pid(name)), false, `${name} still runs`);
  }

  /** The store's runs: `{dir, record}`. */
  runs(store = this.store) {
    const list = (dir) =>
      exists(dir)
        ? [...Deno.readDirSync(dir)].filter((e) => e.isDirectory).map((e) => join(dir, e.name))
        : [];
    return list(join(store, "runs")).flatMap(list).filter((dir) => exists(join(dir, "run.json")))
      .map((dir) => ({ dir, record: readJson(join(dir, "run.json")) }));
  }

  /** The stored run that a relay's result names. */
  stored({ result }) {
    return this.runs().find(({ record }) => record.id === result.runId)!;
  }
}

/** Whether a run's lock is held, which is how readers know that it lives. */
export function isLocked(dir) {
  using lock = Deno.openSync(join(dir, "lock"));
  return !lock.tryLockSync(false);
}

/** Registers one test for each of `clis`, each in a world of its own. */
export function test(name, clis, body: (world: World) => Promise<unknown>) {
  for (const cli of [clis].flat()) {
    Deno.test(`relay, ${cli}: ${name}`, async () => {
      await using world = new World(cli);
      await body(world);
    });
  }
}

/** Registers one test whose cases mostly wait, and so run at the same time. */
export function testTogether(name, cases: [string, string, (world: World) => Promise<unknown>][]) {
  Deno.test(`relay: ${name}`, async (t) => {
    const ends = await Promise.allSettled(cases.map(async ([, cli, body]) => {
      await using world = new World(cli);
      await body(world);
    }));
    for (const [at, end] of ends.entries()) {
      await t.step(`${cases[at][1]}: ${cases[at][0]}`, () => {
        if (end.status === "rejected") throw end.reason;
      });
    }
  });
}
