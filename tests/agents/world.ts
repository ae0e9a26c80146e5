// A scratch world in which a stand-in plays one CLI from its case, behind one front door.
import assert from "node:assert/strict";
import { join } from "node:path";
import { agents } from "../../src/agents/table.ts";
import { relayProfiles } from "../../src/doors/relay/profiles/table.ts";
import { shellWord } from "../../src/system/text.ts";
import { exists, readJson, readText, Scratch } from "../support/scratch.ts";
import type { Case, Expected } from "./case.ts";

/** It would do harm if it were read as an option, or by a shell. */
export const BRIEF = "--help me fix $(touch injected) the test";
const HEADER = "---\nstatus: completed\n---\n";

const casePath = (key) => join(import.meta.dirname!, "cases", `${key}.ts`);

/** Each agent of the table, with its case if it has one. */
export const subjects = await Promise.all(
  Object.entries(agents).map(async ([key, agent]) => ({
    key,
    agent,
    relay: relayProfiles[key],
    given: exists(casePath(key)) ? (await import(casePath(key))).default as Case : undefined,
  })),
);

/** Each agent that has a case, once for each door that it has. */
export const entrances = subjects.filter(({ given }) => given).flatMap((subject) =>
  [...subject.relay ? ["relay"] : [], "run"].map((door) => ({ ...subject, door }))
);

function textOf(output: Case["success"] = "") {
  if (typeof output !== "string") return output.map((event) => `${JSON.stringify(event)}\n`).join("");
  const named = (suffix) => join(import.meta.dirname!, "../fixtures/streams", output + suffix);
  const path = /^[\w.-]+$/.test(output) && ["", ".jsonl", ".txt"].map(named).find(exists);
  return path ? readText(path) : output;
}

/** The stream of a worker that starts its report with the status that `delegate run` asks for. */
function withHeader(stream, message) {
  const spell = (text) => /\{\s*"/.test(stream) ? JSON.stringify(text).slice(1, -1) : text;
  // A message that comes only in pieces starts with its first word.
  const start = stream.includes(spell(message)) ? spell(message) : message.split(" ")[0];
  return stream.replaceAll(start, () => spell(HEADER) + start);
}

export class World extends Scratch {
  agent;
  given: Case;
  door;

  constructor({ agent, given, door }) {
    super();
    Object.assign(this, { agent, given, door });
    // ZCode looks for its desktop app here, and else among the user's own.
    this.env.LOCALAPPDATA = this.home;
  }

  /** The stand-in runs `script` when it is given a task. */
  does(script) {
    const answers = Object.entries(this.given.answers ?? {})
      .map(([first, text]) => `${shellWord(first)}) printf '%s\\n' ${shellWord(text)}; exit;;`);
    this.worker(this.agent.binary, `case "$1" in ${answers.join(" ")} esac\n${script}`);
  }

  /** A shell command that prints the text. */
  #print(name, text) {
    return `cat ${shellWord(this.write(`../${name}`, text))}`;
  }

  /** The stand-in runs `script`, then ends as the CLI does after good work. */
  succeeds(script = "") {
    const { success, message, script: own = "" } = this.given;
    const stream = this.door === "run" ? withHeader(textOf(success), message) : textOf(success);
    this.does(`${script}\n${own}\n${this.#print("stdout", stream)}`);
  }

  fails() {
    const { stdout, stderr, exit } = this.given.failure;
    this.does(
      `${this.#print("stdout", textOf(stdout))}; ${this.#print("stderr", textOf(stderr))} >&2; exit ${exit}`,
    );
  }

  get called() {
    return this.call(this.agent.binary);
  }

  /** The flag that a writing run needs to get through this door. */
  get writing() {
    return this.door === "run" && this.agent.capabilities.alwaysHasShell ? ["--full-access"] : [];
  }

  /** Runs an executable on the brief. `result` is what it reported, and `error` the classified failure. */
  async #enter(program, args, resultOf) {
    if (this.called) Deno.removeSync(join(this.root, `${this.agent.binary}.stdin`));
    const run = await this.run(program, args, { stdin: BRIEF });
    assert.doesNotMatch(run.stderr, /Uncaught|^\s+at .*:\d+:\d+/m);
    const result = resultOf(run);
    const error = this.door === "relay" ? result?.failure : result?.error;
    return { ...run, result, error, said: run.stdout + run.stderr };
  }

  /** Runs a command of `delegate`. */
  delegate(...args) {
    return this.#enter("delegate", [...args, "--json"], ({ stdout }) => stdout && JSON.parse(stdout));
  }

  /** Hands the brief to the agent through this world's door. */
  send(flags = this.writing) {
    const all = [this.agent.key, ...this.given.flags ?? [], ...flags];
    if (this.door === "run") return this.delegate("run", "--agent", ...all);
    return this.#enter("relay", ["--implementer", ...all], ({ stdout }) => {
      const path = /^result: (.*)$/m.exec(stdout)?.[1];
      return path && readJson(path);
    });
  }

  assertStartedWith({ argv = [], env = {} }: Expected) {
    const { called } = this;
    assert.ok(argv.length + Object.keys(env).length, "the case expects nothing of the worker");
    assert.ok(
      called!.argv.some((_, at) => argv.every((arg, next) => called!.argv[at + next] === arg)),
      `${JSON.stringify(argv)} is not in ${JSON.stringify(called!.argv)}`,
    );
    for (const [name, value] of Object.entries(env)) {
      if (value instanceof RegExp) assert.match(called!.env[name], value);
      else assert.equal(called!.env[name], value, name);
    }
  }

  assertRefused(run, pattern) {
    assert.equal(run.code, 2, run.said);
    assert.match(run.said, pattern);
    assert.equal(this.called, undefined);
  }
}
