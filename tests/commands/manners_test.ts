import assert from "node:assert/strict";
import { join } from "node:path";
import { listedCommands } from "../../src/doors/cli/table.ts";
import { PaneWorld } from "../panes/world.ts";
import { HANG, reports } from "../protocol/world.ts";
import { opening, print } from "../relay/world.ts";
import { needs } from "../support/programs.ts";
import { executables, isAlive, until } from "../support/scratch.ts";
import { test } from "./run_world.ts";

const DELEGATE = join(executables, "delegate");

test("every --help has an example and fits 80 columns", "claude", async (w) => {
  for (const name of ["", ...listedCommands().map(([name]) => name)]) {
    const { code, stdout } = await w.text(...name.split(" ").filter(Boolean), "--help");
    assert.equal(code, 0, name);
    assert.match(stdout, /^Usage: delegate .*^Example:\n {2}.*delegate /ms, name);
    assert.deepEqual(stdout.split("\n").filter((line) => line.length > 80), [], name);
  }
  assert.match((await w.text("--version")).stdout, /^delegate \d+\.\d+\.\d+\n$/);
  await w.refuses(["stauts"], /did you mean status\?/);
  await w.refuses(["constructor"], /lists the commands/);
});

test("--json prints one value, whether a command works or not", "claude", async (w) => {
  const calls = ["run x", "followup last y", "status", "status last", "wait last", "wait last last"];
  calls.push("logs last", "logs last --raw -f", "show last", "cancel last", "completions zsh", "run --help");
  for (const call of [...calls, "--version", "help"]) {
    const { code, stdout } = await w.text(...call.split(" "), "--json");
    assert.deepEqual([code, typeof JSON.parse(stdout)], [0, "object"], call);
  }
  for (const call of ["run", "run --nope", "followup", "wait", "show zz", "completions csh", "nope"]) {
    const { code, stdout } = await w.text(...call.split(" "), "--json");
    assert.deepEqual([code, JSON.parse(stdout).error.kind], [2, "usage"], call);
  }
});

test("a worker's escape codes never come through", "claude", async (w) => {
  const text = "red\x1b]0;title\x07\x1b[2J\x9b31m\rx";
  w.does(`printf 'x\\033[2J\\n' >&2; touch "$(printf 'f\\033[2J')"
    ${print({ type: "assistant", message: { content: [{ type: "text", text }] } })}
    ${reports("claude", `# Summary\n${text}\n# T${text}\nx\n`)}`);
  const check = ["--verify", "printf '\\033]0;x\\007'; false", "--verify-unsandboxed"];
  for (
    const args of [
      ["run", text, ...check],
      ["status"],
      ["logs", "last"],
      ["show", "last"],
      ["show", "last", "no"],
    ]
  ) {
    const { stdout, stderr } = await w.text(...args);
    assert.match(stdout + stderr, /red/, args[0]);
    assert.doesNotMatch(stdout + stderr, /[\x00-\x08\x0b-\x1f\x7f-\x9f]/, args[0]);
  }
});

test("a closed pipe ends a command quietly", "claude", async (w) => {
  w.succeeds("seq 200000");
  await w.text("run", "x");
  for (const call of ["logs last", "logs last --raw", "run x"]) {
    const pipeline = `set -o pipefail; ${DELEGATE} ${call} | true`;
    const { code, stderr } = await w.run(join(w.system, "bash"), ["-c", pipeline]);
    assert.deepEqual([code, stderr], [0, ""], call);
  }
  assert.equal((await w.json("status", "last")).status, "completed");
});

/** A shell in a real terminal, with `delegate` on its PATH. */
async function shellIn(w: PaneWorld, ...argv: string[]) {
  Deno.symlinkSync(DELEGATE, join(w.bin, "delegate"));
  const pane = w.open(...argv);
  await w.shows(pane, /^\$/m);
  return { pane, type: (...keys) => w.tmux("send-keys", "-t", pane, ...keys) };
}

needs(["tmux"])("in a terminal a run shows progress, Ctrl-C cancels it, and NO_COLOR holds", async () => {
  await using w = new PaneWorld();
  const tool = { type: "assistant", message: { content: [{ type: "tool_use", name: "Grep", input: {} }] } };
  w.worker("claude", `${print(opening("claude"), tool)}; echo more >> a.txt; ${HANG}`);
  const { pane, type } = await shellIn(w, "bash");
  const isColoured = () => /\x1b\[3\dm/.test(w.tmux("capture-pane", "-p", "-e", "-t", pane));
  type("delegate run x; echo exit=$?", "Enter");
  await w.shows(pane, /^\S+ {2}\w{14} {2}.*Grep/m);
  type("C-c");
  await w.shows(pane, /^cancelled {2}(\w{14}).*^M a\.txt.*delegate followup \1.*^exit=130/ms);
  assert.doesNotMatch(w.screen(pane), /Grep/);
  await until("the worker has gone", () => !isAlive(Number(w.read("../worker.pid"))));
  assert.ok(isColoured());
  type("tput clear; NO_COLOR=1 delegate status", "Enter");
  await w.shows(pane, /^\w{14} {2}cancelled/m);
  assert.ok(!isColoured());
  w.worker("claude", reports("claude", `# Summary\n${"unbroken ".repeat(60)}`));
  type("delegate run x", "Enter");
  await w.shows(pane, /^completed.*\n((unbroken ?){1,22}\n){3}/m);
});

const SHELLS = {
  bash: [".bashrc", "PS1='$ '; source <(delegate completions bash)"],
  zsh: [".zshrc", "PS1='$ '; autoload -U compinit; compinit -u; source <(delegate completions zsh)"],
  fish: [
    ".config/fish/config.fish",
    // Without this folder fish starts to index the manual pages, and outlives the test.
    "mkdir -p ~/.local/share/fish/generated_completions; set fish_autosuggestion_enabled 0\n" +
    "function fish_prompt; echo '$ '; end; delegate completions fish | source",
  ],
};

for (const [shell, [file, text]] of Object.entries(SHELLS)) {
  needs(["tmux", shell])(`${shell} completes commands, options and files`, async () => {
    await using w = new PaneWorld();
    w.write(`../home/${file}`, `${text}\n`);
    const { pane, type } = await shellIn(w, shell);
    for (
      const [typed, completed] of [
        ["foll", "followup"],
        ["run x --read", "run x --read-only"],
        ["pane wait-r", "pane wait-ready"],
        ["logs la", "logs last"],
        ["run --brief a.t", "run --brief a.txt"],
      ]
    ) {
      type("C-u", `delegate ${typed}`, "Tab");
      await w.shows(pane, new RegExp(`delegate ${completed}\\s*$`));
    }
  });
}
