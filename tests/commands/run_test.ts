import assert from "node:assert/strict";
import { join } from "node:path";
import { after, assertSubset, HANG, reports } from "../protocol/world.ts";
import { CLIS } from "../relay/world.ts";
import { EDIT, test } from "./run_world.ts";

test("a run needs no flags, and says no more than a caller needs", CLIS, async (w) => {
  w.succeeds(`${EDIT}; printf '\\0' > b.bin`);
  w.write("mine.txt", "the user's\n");
  const { code, stdout, stderr } = await w.text("run", "fix the failing test");
  assert.deepEqual([code, stderr], [0, ""]);
  const [head, ...rest] = stdout.split("\n");
  assert.match(head, new RegExp(`^completed  \\w{14}  ${w.cli}  .*360 tokens$`));
  assert.deepEqual(rest.slice(0, 3), ["Renamed it.", "M a.txt  +1 -0", "A b.bin  binary"]);
  assert.match(w.called.stdin, /<request>\nfix the failing test\n<\/request>/);
  assertSubset(await w.json("status", "last"), {
    ...{ status: "completed", agent: w.cli, model: null, summary: "Renamed it.", access: "write" },
    ...{ checks: [], error: null, usage: { inputTokens: 300 }, objective: "fix the failing test" },
  });
});

test("the task comes from a file or stdin, however it was saved", "claude", async (w) => {
  const saved = "\ufeffone\r\ntwo\r\n";
  for (
    const [args, stdin] of [[["--brief", w.write("../brief.md", saved)], ""], [[], saved], [["-"], saved]]
  ) {
    assert.equal((await w.open(["run", ...args], { stdin }).done).code, 0);
    assert.match(w.called.stdin, /<request>\none\ntwo\n<\/request>/);
  }
});

test("the model, the agent and the type choose the worker", "claude", async (w) => {
  w.also("codex");
  for (
    const [flags, agent, model, passed] of [
      ["", "claude", null, undefined],
      ["--agent Codex", "codex", null, undefined],
      ["--model gpt-5.1@high", "codex", "gpt-5.1@high", "gpt-5.1"],
      ["--model codex:o3", "codex", "codex:o3", "o3"],
      ["--agent codex --model o3", "codex", "o3", "o3"],
      ["--type chore", "claude", "haiku", "haiku"],
      ["--type chore --agent codex", "codex", null, undefined],
      ["--type implement --model opus", "claude", "opus", "opus"],
    ]
  ) {
    assertSubset(
      await w.json("run", "x", ...flags.split(" ").filter(Boolean)),
      { code: 0, agent, model },
      flags,
    );
    assert.equal(after(w.call(agent).argv, agent === "codex" ? "-m" : "--model"), passed, flags);
  }
  assert.equal((await w.json("run", "x", "--type", "explore")).access, "read");
});

test("a type runs on the CLI that is installed", "codex", async (w) => {
  assertSubset(await w.json("run", "x", "--type", "chore"), { code: 0, agent: "codex", model: null });
});

test("a bad call is refused before anything starts", "claude", async (w) => {
  for (
    const [args, pattern] of [
      [["fix", "it"], /unexpected argument "it".*quotes/],
      [[" "], /empty/],
      [[], /empty|brief/],
      [["x", "--brief", "a.txt"], /twice/],
      [["x", "--read-only", "--full-access"], /--read-only.*--full-access/],
      [["x", "--agent", "clod"], /clod.*claude/],
      [["x", "--agent", "claude", "--model", "codex:o3"], /contradicts/],
      [["x", "--model", "haiku@most"], /effort/],
      [["x", "--fallback", "haiku,,opus"], /invalid model/],
      [["x", "--rounds", "2"], /--verify/],
      [["x", "--setup", "true"], /--worktree/],
      [["x", "--timeout", "soon"], /--timeout/],
      [["x", "--cd", "nowhere"], /nowhere/],
      [["x", "--detach", "--agent", "clod"], /clod/],
    ]
  ) await w.refuses(["run", ...args], pattern);
  assert.deepEqual([w.called, w.runs()], [undefined, []]);
  Deno.removeSync(join(w.bin, "claude"));
  await w.refuses(["run", "x"], /no agent CLI.*npm/);
});

test("each status has its exit code", "claude", async (w) => {
  for (const [status, code] of [["partial", 3], ["failed", 1], ["needs_input", 4]]) {
    w.does(reports("claude", "# Summary\nSo far.\n", status));
    assertSubset(await w.json("run", "x"), { status, code });
    assert.equal((await w.text("wait", "last")).code, code);
    assert.equal((await w.text("status", "last")).code, 0);
  }
  w.does(HANG);
  assertSubset(await w.json("run", "x", "--timeout", "1s"), { status: "timeout", code: 124 });
  await w.assertGone("worker");
});

test("a worker's question is shown, with the way to answer", CLIS, async (w) => {
  w.does(reports(w.cli, "# Summary\nStuck.\n# Blockers\nTabs or spaces?\n", "needs_input"));
  const { stdout } = await w.text("run", "x", "--verify", "false", "--verify-unsandboxed");
  assert.match(stdout, /^needs_input.*Tabs or spaces\?.*delegate followup \w{14}/s);
  assertSubset(await w.json("status", "last"), { question: "Tabs or spaces?", checks: [] });
});

test("a long report is read by section", "claude", async (w) => {
  const report = `# Summary\nShort.\n# Findings\nOne.\n## Detail\nTwo.\n# Commands\n${"long\n".repeat(3000)}`;
  w.does(reports("claude", report));
  assert.match((await w.text("run", "x")).stdout, /^(?!.*long).*Short\.\nmore: delegate show .*Findings/s);
  assert.match((await w.text("show", "last")).stdout, /^(?!.*long).*Findings.*Commands.*Short/s);
  for (const name of ["FINDINGS", "1"]) {
    assert.match((await w.text("show", "last", name)).stdout, /^# Findings\s+One\.\s+## Detail\s+Two\.\n$/);
  }
  assert.equal((await w.text("show", "last", "all")).stdout, report);
  await w.refuses(["show", "last", "nope"], /"nope".*Findings/);
});

test("outside git a reading run in place says that its changes are unknown", "claude", async (w) => {
  const { code, stdout } = await w.text("run", "x", "--cd", w.tmp, "--in-place", "--read-only");
  assert.equal(code, 0);
  assert.match(stdout, /changes unknown: not a git repository/);
});

test("a round that cannot start ends in a failed record, with the changes before it", "claude", async (w) => {
  // The second round keeps its baseline in a folder of this name.
  w.succeeds(`${EDIT}; for run in ${w.store}/runs/*/*/lock; do touch "\${run%lock}round"; done`);
  const run = await w.json(
    "run",
    "x",
    "--verify",
    "false",
    "--verify-unsandboxed",
    "--rounds",
    "2",
    "--in-place",
  );
  assertSubset(run, { code: 1, error: { kind: "storage" }, changes: [{ path: "a.txt", kind: "modified" }] });
  assert.equal((await w.json("status", run.id)).status, "failed");
});

test("a follow-up whose earlier work cannot be read fails, and offers no part of it", "claude", async (w) => {
  w.succeeds(EDIT);
  const first = await w.json("run", "x", "--worktree");
  w.succeeds("touch b.txt");
  w.sh(`rm -r ${first.dir}/snapshot`);
  const second = await w.json("followup", first.id, "more");
  assertSubset(second, { code: 1, status: "failed", error: { kind: "internal" }, changes: null });
  assert.ok((await w.text("status", second.id)).stdout.includes(`see git status in ${second.worktree}`));
  await w.refuses(["followup", first.id, "more"], /unknown/);
});
