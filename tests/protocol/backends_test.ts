// Devin, Cursor and Grok on stand-ins, and the two types that have a CLI of their own.
import assert from "node:assert/strict";
import { join } from "node:path";
import { print, SESSION } from "../relay/world.ts";
import { readText } from "../support/scratch.ts";
import { after, assertFails, assertSubset, reports, says, test } from "./world.ts";

const FULL = { env: { DELEGATE_ACCESS: "full" } };
const WRITE_REPORT =
  `printf '\\357\\273\\277---\\r\\nstatus: needs_input\\r\\n---\\r\\n# Summary\\r\\nWhich?\\r\\n'`;

const start = (w, options?) =>
  w.cli === "grok" ? w.script("run-x-research", ["", "caller"], options) : w.delegate({}, options);

test("the report is the last message, or else report.md", ["devin", "agent", "grok"], async (w) => {
  assertSubset((await start(w)).response, {
    status: "completed",
    index: "# 0. Summary\n## 1. Changed files",
  });
  w.does(`${WRITE_REPORT} > "$TMPDIR/../report.md"; ${says(w.cli, "I wrote the report.")}`);
  assertSubset((await start(w)).response, { status: "needs_input", sections: ["# Summary\nWhich?"] });
  w.does(says(w.cli, "No front matter here."));
  assertSubset((await start(w)).response, { status: "partial", sections: { 0: /No front matter here/ } });
  w.does("true");
  assertSubset(await start(w), { code: 1, response: { status: "failed" } });
});

test("an old report.md is never passed off as the new report", "devin", async (w) => {
  const plan = await w.prepared();
  w.does(`${WRITE_REPORT} > "$TMPDIR/../report.md"`);
  assertSubset(await w.dispatch(plan), { code: 0, response: { status: "needs_input" } });
  w.does("true");
  assertSubset(await w.dispatch(plan), { code: 1, response: { status: "failed" } });
});

test("each level has its permission mode, and no shell without a sandbox", "devin", async (w) => {
  const mode = () => after(w.called.argv, "--permission-mode");
  assert.match((await w.delegate()).json.warnings.join(), /no command/);
  assert.equal(mode(), "accept-edits");
  assert.equal(after(w.called.argv, "--respect-workspace-trust"), "false");
  await w.delegate({ type: "explore" });
  assert.equal(mode(), "auto");
  await w.delegate({}, FULL);
  assert.equal(mode(), "dangerous");
});

test("a refused tool that ends the run is not passed off as success", "devin", async (w) => {
  w.does(
    `echo 'rejected a tool call that requires confirmation' >&2; ${says("devin", "Running the tests.")}`,
  );
  const { json } = await w.delegate();
  assert.notEqual(json.status, "completed");
  assert.match(json.content + json.warnings, /denied|rejected|refused/);
});

test("--force, which turns the sandbox off, needs full access", "agent", async (w) => {
  const flags = () => [
    w.called.argv.includes("--force"),
    ...["--sandbox", "--mode"].map((flag) => after(w.called.argv, flag)),
  ];
  await w.delegate();
  assert.deepEqual(flags(), [false, "enabled", undefined]);
  assert.equal(
    JSON.parse(readText(join(w.called.env.CURSOR_CONFIG_DIR, "cli-config.json"))).approvalMode,
    "allowlist",
  );
  await w.delegate({ type: "review" });
  assert.deepEqual([flags()[0], flags()[2]], [false, "ask"]);
  await w.delegate({}, FULL);
  assert.equal(flags()[0], true);
});

test("another program called agent is passed over for Cursor's", "agent", async (w) => {
  w.sh("mkdir -p ~/.local/bin; mv ../bin/agent ~/.local/bin/");
  w.write("../bin/agent", '#!/bin/sh\n[ "$1" = --version ] || touch ../wrong\necho grok 1.0.41\n', 0o755);
  assertSubset(await w.delegate(), { code: 0, json: { status: "completed" } });
  w.sh("rm ~/.local/bin/agent");
  assert.equal((await w.delegate()).code, 3);
  assert.equal(w.sh("ls .. | grep -c wrong || true"), "0\n");
});

test("an unknown model is classified, with eight of the known names", ["devin", "agent"], async (w) => {
  const names = Array.from({ length: 30 }, (_, at) => `m${at}`);
  const complaint = w.cli === "devin"
    ? `Error: Unknown model: 'swe-2'\nAvailable:\n  ${names.join("\n  ")}`
    : `Cannot use this model: composer-2.5. Available models: ${names.join(", ")}`;
  w.does(`echo "${complaint}" >&2; exit 1`);
  const { response, observe } = await w.delegate();
  assertSubset(observe.error, { kind: "model_not_found", retryable: false });
  assert.match(
    response.sections[1],
    /^#+ Error\s+Cause: .*\nModel: .*\nRetryable: no\nAvailable: m0, .*m7(?!.*m8)/,
  );
});

test("an empty catalogue is worth a retry", "devin", async (w) => {
  w.does(`printf "Unknown model: 'swe-2'\\nAvailable:\\n" >&2; exit 1`);
  assertSubset(await w.delegate(), {
    json: { content: /Retryable: yes/ },
    observe: { error: { kind: "model_catalog_unavailable", retryable: true } },
  });
});

test("x-research reads only, and has no usage", "grok", async (w) => {
  const run = await start(w, FULL);
  assertSubset(run, {
    code: 0,
    observe: { run: { task_type: "xresearch", backend: "grok", model: "grok-build" }, usage: undefined },
  });
  const { argv } = w.called;
  assert.deepEqual([after(argv, "--sandbox"), after(argv, "--cwd")], ["read-only", w.repo]);
  assert.match(readText(after(argv, "--prompt-file")), /Sources.*Method.*Limitations/);
  assertSubset((await start(w, { env: { DELEGATE_X_RESEARCH_MODEL: "grok-4.6@high" } })).json, {
    exit_code: 6,
  });
  assertSubset((await w.script("run-x-research", ['["xresearch"]', "caller"])).json, { exit_code: 4 });
  assertSubset((await w.script("run-x-research", [""])).json, { exit_code: 2 });
});

test("x-research also runs step by step", "grok", async (w) => {
  const plan = await w.prepared({ type: "xresearch", model: "grok-build" });
  const run = await w.run("delegate-x-research-grok", [plan.model, plan.request_file, plan.response_file]);
  assertSubset(run, { code: 0, stdout: `${plan.response_file}\n` });
});

test("a run that was cancelled, or an error event, is a failure", "grok", async (w) => {
  w.does(says("grok", "Let me edit that.", { stopReason: "cancelled" }));
  assertSubset(await start(w), { code: 1, json: { status: "failed" } });
  w.does(`${print({ type: "error", message: "401 Unauthorized" })}; exit 1`);
  assertSubset(await start(w), { code: 1, observe: { error: { kind: "auth" } } });
});

test("imagegen runs on Codex, names its output dir and has no usage", "codex", async (w) => {
  w.does(`mkdir -p art; echo png > art/1.png; ${reports("codex")}`);
  const run = await w.script("run-imagegen", ["", "caller", "status"], {
    env: { DELEGATE_IMAGEGEN_OUTPUT_DIR: "art" },
  });
  assertSubset(run, {
    json: { exit_code: 0, content: "completed\n", changes: [{ path: "art/1.png", kind: "added" }] },
    observe: { run: { task_type: "imagegen", backend: "codex", model: "gpt-5" }, usage: undefined },
  });
  assert.match(w.called.stdin, /\bart\b[^]*Generated files|Generated files[^]*\bart\b/);
  const { json: plan } = await w.script("prepare-imagegen", ["", "caller"]);
  const launch = (model) => w.run("delegate-imagegen-codex", [model, plan.request_file, plan.response_file]);
  assertSubset(await launch("gpt-5"), { code: 0, stdout: `${plan.response_file}\n` });
  assert.match(w.called.stdin, /delegate-imagegen-output/);
  assertFails(await launch("haiku"), 2, /gpt/);
});

test("the variable for full access does not hold below a reading worker", "grok", async (w) => {
  const env = { GROK_DELEGATE_PERMISSION_MODE: "bypassPermissions" };
  await start(w, { env });
  assert.equal(after(w.called.argv, "--sandbox"), "off");
  await start(w, { env: { ...env, DELEGATE_ACCESS: "read" } });
  assert.equal(after(w.called.argv, "--sandbox"), "read-only");
});

test("a resumable run with no chat id is exit 5, after three tries", "agent", async (w) => {
  w.worker("agent", 'echo "$1" >> "$SCRATCH/calls"; exit 1', "echo 2026.08.25-abc1234");
  assert.equal((await w.dispatch(await w.prepared({ last: "resumable" }))).code, 5);
  assert.equal(w.read("../calls"), "create-chat\n".repeat(3));
});

test("a model that Grok does not list falls back to grok-build", "grok", async (w) => {
  await start(w, { env: { DELEGATE_X_RESEARCH_MODEL: "grok-9" } });
  assert.equal(after(w.called.argv, "--model"), "grok-build");
});

test("a change by a reading worker that nothing holds back fails the run", "devin", async (w) => {
  w.succeeds("touch b.txt");
  assertSubset(await w.delegate({ type: "explore" }), {
    code: 1,
    json: { status: "failed", changes: [{ path: "b.txt", kind: "added" }] },
    observe: { error: { kind: "read_only_violation" } },
  });
});

test("imagegen leaves the model to Codex, unless the user names one", "codex", async (w) => {
  w.succeeds();
  for (const named of [undefined, "gpt-5"]) {
    const env = { DELEGATE_IMAGEGEN_MODEL: named ?? "" };
    const { json: plan } = await w.script("prepare-imagegen", ["", "caller"], { env });
    assert.equal(plan.model, "gpt-5");
    for (
      const [name, ...args] of [
        ["delegate-imagegen-codex", plan.model, plan.request_file, plan.response_file],
        ["run-imagegen", "", "caller"],
        ["delegate", "run", "--type", "imagegen", "Draw a cat."],
      ]
    ) {
      const { code, output } = await w.script(name, args, { env });
      assert.deepEqual([code, after(w.called.argv, "-m")], [0, named], output);
    }
  }
});

for (
  const [variable, dir] of [["", ".cursor"], ["XDG_CONFIG_HOME", "own/cursor"], ["CURSOR_CONFIG_DIR", "own"]]
) {
  test(`a follow-up has the chat and the login in ~/${dir}, and the deny rules`, "agent", async (w) => {
    if (variable) w.env[variable] = join(w.home, "own");
    const own = JSON.stringify({
      authInfo: { userId: 7 },
      permissions: { allow: ["Shell(rm)"], deny: ["Read(.env)"] },
    });
    w.write(`../home/${dir}/cli-config.json`, own);
    w.write(`../home/${dir}/auth.json`, "dummy\n");
    w.worker(
      "agent",
      `dir=\${CURSOR_CONFIG_DIR:-${w.home}/${dir}}
      if [ "$1" = create-chat ]; then mkdir -p $dir/chats; echo made > $dir/chats/one; echo ${SESSION}; exit; fi
      cat $dir/auth.json >> $dir/chats/one || exit 1
      ${reports("agent")}`,
      "echo 2026.08.25-abc1234",
    );
    const first = await w.prepared({ last: "resumable" });
    await w.dispatch(first);
    assert.equal((await w.dispatch(await w.prepared({ last: `followup=${first.observe_file}` }))).code, 0);
    assertSubset(JSON.parse(readText(join(w.called.env.CURSOR_CONFIG_DIR, "cli-config.json"))), {
      authInfo: { userId: 7 },
      permissions: { allow: [], deny: ["Read(.env)"] },
    });
    assert.equal(w.sh(`cd ~/${dir}; cat chats/one cli-config.json`), `made\ndummy\ndummy\n${own}`);
  });
}
