// A scratch world for `delegate run` and the commands that look at its runs.
import assert from "node:assert/strict";
import { join } from "node:path";
import { reports, ScriptWorld } from "../protocol/world.ts";
import { notePid, opening, print } from "../relay/world.ts";
import { until } from "../support/scratch.ts";

/** Holds a worker until `release`, or for a minute at most. */
export const GATE = `${notePid("worker")}
for _ in $(seq 1200); do [ -e "$SCRATCH/open" ] || [ ! -d "$SCRATCH" ] && break; sleep 0.05; done`;

export const EDIT = "echo more >> a.txt";

export class RunWorld extends ScriptWorld {
  /** Adds the other of Claude and Codex, which runs `script` and then reports. */
  also(cli, script = "") {
    this.worker(cli, `${print(opening(cli))}\n${script}\n${reports(cli)}`);
  }

  /** Starts a command. `done` proves that no stack trace was printed. */
  open(args: string[], options = {}) {
    const { child, done } = this.start("delegate", args, options);
    return {
      child,
      done: done.then((run) => {
        assert.doesNotMatch(run.stderr, /Uncaught|^\s+at .*:\d+:\d+/m);
        return run;
      }),
    };
  }

  text(...args: string[]) {
    return this.open(args).done;
  }

  /** The one JSON value that a command prints, with the command's exit `code`. */
  async json(command, ...args: string[]) {
    const { code, stdout } = await this.text(command, "--json", ...args);
    return Object.defineProperty(JSON.parse(stdout), "code", { value: code });
  }

  /** Asserts that a command is refused in one line. */
  async refuses(args: string[], pattern, code = 2) {
    const run = await this.text(...args);
    assert.deepEqual([run.code, run.stdout], [code, ""], `${args}: ${run.stderr}`);
    assert.match(run.stderr, /^delegate: [^\n]+\n$/);
    assert.match(run.stderr, pattern);
  }

  /** The newest run, once it has named its session. */
  underWay() {
    return until(
      "a run has a session",
      () =>
        this.runs().map(({ record }) => record).find(({ status, sessionId }) =>
          status === "running" && sessionId
        ),
    );
  }

  release() {
    Deno.writeTextFileSync(join(this.root, "open"), "");
  }
}

/** Registers one test for each of `clis`, each in a world of its own. */
export function test(name, clis, body: (world: RunWorld) => Promise<unknown>, register = Deno.test) {
  for (const cli of [clis].flat()) {
    register(`delegate, ${cli}: ${name}`, async () => {
      await using world = new RunWorld(cli);
      await body(world);
    });
  }
}
