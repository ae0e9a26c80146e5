// A world in which `delegate run` has a stand-in worker, for the commands that handle its changes.
import assert from "node:assert/strict";
import { join } from "node:path";
import { finish, World } from "../relay/world.ts";
import { exists, readText, until } from "../support/scratch.ts";
import { tree } from "../workspace/random_tree.ts";

const DONE = finish("claude", "Done.", {
  structured_output: { status: "completed", report_markdown: "Done." },
});

/** Twelve numbered lines, some of them replaced. */
export const lines = (replaced = {}) =>
  Array.from({ length: 12 }, (_, at) => `${replaced[at + 1] ?? at + 1}\n`).join("");

export class RestoreWorld extends World {
  /** Whether a run may end otherwise than `completed`. */
  mayFail = false;

  constructor() {
    super("claude");
  }

  /** Runs a command that must succeed, and returns its JSON. */
  async ok(...args) {
    const { code, stdout, stderr } = await this.run("delegate", [...args, "--json"]);
    assert.equal(code, 0, `${args}: ${stderr}${stdout}`);
    return JSON.parse(stdout);
  }

  /** Runs a command that must refuse in one line, and change no file. */
  async refuses(args, pattern) {
    const before = tree(this.repo);
    const { code, stderr } = await this.run("delegate", args);
    assert.notEqual(code, 0);
    assert.match(stderr, /^delegate: [^\n]+\n$/);
    assert.match(stderr, pattern);
    assert.deepEqual(tree(this.repo), before);
  }

  /** A run whose worker runs `script`: its record, and its `dir`. */
  work(script, ...flags) {
    return this.#turn(script, ["run", "do it", ...flags]);
  }

  followUp(script) {
    return this.#turn(script, ["followup", "last", "more"]);
  }

  async #turn(script, args) {
    this.does(`${script}\n${DONE}`);
    const { code, stdout, stderr } = await this.run("delegate", [...args, "--json"]);
    assert.ok(this.mayFail || code === 0, `${args}: ${stderr}${stdout}`);
    return { ...this.byId(JSON.parse(stdout).id), ...this.mayFail && { code } };
  }

  byId(id) {
    const { dir, record } = this.runs().find(({ record }) => record.id === id)!;
    return { ...record, dir };
  }

  /** Starts a run whose worker waits until `end` is called. `cwd` leads to its directory, where `sh` has it run a script. */
  async hold(...flags) {
    const gate = Deno.makeTempDirSync({ dir: this.root });
    const done = this.work(
      `gate=${gate}; [ -d /proc/$$/root ] && root=/proc/$$/root; echo "$root$PWD" > $gate/new; mv $gate/new $gate/cwd
      until [ -e $gate/go ]; do
        if [ -e $gate/script ]; then sh -e $gate/script > $gate/out 2>&1; echo $? > $gate/code; rm $gate/script; fi
        sleep 0.01
      done`,
      ...flags,
    );
    await Promise.race([done, until("the worker waits", () => exists(join(gate, "cwd")))]);
    const end = () => (Deno.writeTextFileSync(join(gate, "go"), ""), done);
    const sh = (script) => {
      Deno.writeTextFileSync(join(gate, "new"), script);
      return this.sh(
        `mv new script; while [ -e script ]; do sleep 0.01; done; cat out; [ $(cat code) = 0 ] || { cat out >&2; false; }`,
        gate,
      );
    };
    return { cwd: readText(join(gate, "cwd")).trim(), sh, end };
  }

  /** All that git holds: the index, HEAD and every ref. */
  gitState() {
    return this.sh("cksum .git/index .git/HEAD; git for-each-ref");
  }

  /** The worktrees that stand. */
  worktrees() {
    return this.sh(
      `ls -d ${this.store}/worktrees/* ${this.tmp}/delegate-work/worktrees/* 2>/dev/null || true`,
    )
      .split("\n").slice(0, -1);
  }
}

export function test(name, body: (world: RestoreWorld) => Promise<unknown>) {
  Deno.test(name, async () => {
    await using world = new RestoreWorld();
    await body(world);
  });
}
