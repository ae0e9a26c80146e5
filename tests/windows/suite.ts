// The tests that run as Windows programs. The last line is `N passed, N failed`.
import assert from "node:assert/strict";
import { join } from "node:path";
import { LIB, WindowsWorld } from "./world.ts";

const REPORTED = { report: { status: "completed", report_markdown: "# Summary\nDone." } };
const EDIT = 'fs.appendFileSync("a.txt", "two\\r\\n"); fs.mkdirSync("d"); fs.writeFileSync("d/né.txt", "b");';
const CODEX = ["run", "Edit.", "--agent", "codex"];
const kinds = ({ changes }) => changes.map(({ kind, path }) => `${kind} ${path}`);
const EDITED = ["modified a.txt", "added d/né.txt"];

const TESTS: Record<string, (w: WindowsWorld) => Promise<unknown>> = {
  async "a run has its patch, and undo and apply merge with the user's edit"(w) {
    w.write("a.txt", "1\r\n2\r\n3\r\n4\r\n5\r\n");
    w.standIn(EDIT);
    assert.deepEqual(kinds(await w.delegate(CODEX)), EDITED);
    assert.match((await w.delegate(["diff", "last"])).patch, /\+two/);
    w.write("a.txt", w.read("a.txt").replace("1", "mine"));
    await w.delegate(["undo", "last"]);
    assert.equal(w.read("a.txt"), "mine\r\n2\r\n3\r\n4\r\n5\r\n");
    await w.delegate(["apply", "last"]);
    assert.equal(w.read("d/né.txt"), "b");
  },
  async "a worktree run in the background is applied, and lands on a branch"(w) {
    w.standIn(EDIT);
    await w.delegate([...CODEX, "--worktree", "--detach"]);
    assert.deepEqual([kinds(await w.delegate(["wait", "last"])), w.read("a.txt")], [EDITED, "one\r\n"]);
    await w.delegate(["apply", "last", "--branch", "landed"]);
    assert.equal(await w.git("show", "landed:a.txt"), "one\r\ntwo\r\n");
    await w.delegate(["apply", "last"]);
    assert.equal(w.read("a.txt"), "one\r\ntwo\r\n");
  },
  async "a batch combines its tasks"(w) {
    w.standIn('fs.writeFileSync(/make (\\w+)/.exec(fs.readFileSync(0, "utf8"))[1], "x");');
    const tasks = [{ id: "b", brief: "make b" }, { id: "c", brief: "make c", needs: "b" }];
    const file = w.write("../tasks.json", JSON.stringify({ defaults: { agent: "codex" }, tasks }));
    assert.deepEqual(kinds(await w.delegate(["batch", file])), ["added b", "added c"]);
  },
  async "a check runs in cmd.exe, with && and quotes"(w) {
    w.standIn(EDIT);
    w.write("../bin/npm.cmd", "@echo ran %*\r\n@if %1==fail exit /b 3\r\n");
    const checks = ["--verify", 'npm test && npm run "a b"', "--verify", "npm fail", "--verify-unsandboxed"];
    const run = await w.delegate([...CODEX, ...checks], { code: 1 });
    assert.deepEqual(run.checks.map(({ exitCode }) => exitCode), [0, 3]);
    assert.match(run.checks[0].output, /ran test\s+ran run "a b"/);
  },
  async "a rename that changes only letter case is listed, and undone"(w) {
    w.write("notes.txt", "mine");
    w.standIn(
      'for (const name of ["a.txt", "notes.txt"]) { fs.renameSync(name, "x"); fs.renameSync("x", name.toUpperCase()); }',
    );
    await w.git("config", "core.ignorecase", "true");
    assert.deepEqual(kinds(await w.delegate(CODEX)), ["renamed A.TXT", "renamed NOTES.TXT"]);
    await w.delegate(["undo", "last"]);
    assert.deepEqual([...Deno.readDirSync(w.repo)].map(({ name }) => name).sort(), [
      ".git",
      "a.txt",
      "notes.txt",
    ]);
    assert.equal(w.read("notes.txt"), "mine");
  },
  async "the relay and the scripts work, from installed skills"(w) {
    w.standIn('fs.appendFileSync("a.txt", "x");');
    await w.delegate(["install", "codex-delegate", "delegate-chore"]);
    await w.run("node", [".claude/skills/codex-delegate/scripts/relay.mjs"], { stdin: "Edit." });
    const args = w.entry("run", "chore", "DELEGATE_CHORE_MODEL", "gpt-5.5", "", "caller-1");
    const env = { DELEGATE_SCRIPT: join(w.repo, ".claude/skills/delegate-chore/scripts/run.sh") };
    assert.deepEqual(
      kinds(JSON.parse(await w.run(Deno.execPath(), args, { stdin: "# Objective\nEdit.", env }))),
      ["modified a.txt"],
    );
    assert.equal(w.read("a.txt"), "one\r\nxx");
    await w.delegate(["uninstall"]);
    assert.equal(await w.git("status", "--short"), " M a.txt\n");
  },
  async "the MCP server is registered, and runs a task"(w) {
    w.standIn(EDIT);
    await w.delegate(["install", "--mcp"]);
    const { command, args } = JSON.parse(w.read(".mcp.json")).mcpServers.delegate;
    const server = w.start(command, args);
    const hello = {
      protocolVersion: "2025-06-18",
      capabilities: {},
      clientInfo: { name: "test", version: "1" },
    };
    const calls = [
      ["initialize", hello],
      ["tools/call", { name: "run", arguments: { task: "Edit.", agent: "codex" } }],
    ];
    const lines = calls.map(([method, params], id) =>
      `${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`
    );
    const input = server.stdin.getWriter();
    await input.write(new TextEncoder().encode(lines.join("")));
    let answers = "";
    for await (const text of server.stdout.pipeThrough(new TextDecoderStream())) {
      if ((answers += text).includes('"content"')) break;
    }
    await input.close();
    assert.match(answers, /completed.*M a\.txt/);
  },
  async "npm's command starts with no sh"(w) {
    Deno.copyFileSync(Deno.execPath(), join(LIB, "../deno.exe"));
    assert.match(
      await w.run("cmd.exe", ["/d", "/c", join(LIB, "../bin/delegate.cmd"), "--version"]),
      /^delegate \d/,
    );
  },
  async "Cursor starts from the newest release beside its shim"(w) {
    w.write("../bin/cursor-agent.cmd", 'powershell.exe -File "%SCRIPT_DIR%\\cursor-agent.ps1" %*\r\n');
    for (const release of ["2026.9.30-a", "2026.10.1-b"]) {
      const result = {
        type: "result",
        subtype: "success",
        result: `---\nstatus: completed\n---\n${release}`,
      };
      const script = w.write(
        `../bin/versions/${release}/index.js`,
        `console.log(${JSON.stringify(JSON.stringify(result))})`,
      );
      Deno.copyFileSync(Deno.execPath(), join(script, "../node.exe"));
    }
    assert.equal((await w.delegate(["run", "Look.", "--agent", "cursor"])).summary, "2026.10.1-b");
  },
  async "the real Claude Code edits, and a project's deny rule holds"(w) {
    w.write(".claude/settings.json", '{"env": {"A": "b"}, "permissions": {"deny": ["Read(/secret.txt)"]}}');
    const file_path = w.write("secret.txt", "quince-4f1d");
    w.model.script = [
      { tool: "Read", input: { file_path } },
      { write: join(w.repo, "b.txt"), content: "b" },
      REPORTED,
    ];
    assert.deepEqual(kinds(await w.delegate(["run", "Edit.", "--agent", "claude"])), ["added b.txt"]);
    assert.doesNotMatch(w.model.requests.at(-1)!.text, /quince-4f1d/);
  },
  async "the real Codex writes in the tree, and not outside"(w) {
    const outside = join(w.home, "outside.txt");
    w.model.script = [{ write: "b.txt", content: "b" }, { write: outside, content: "b" }, REPORTED];
    assert.deepEqual(kinds(await w.delegate(CODEX)), ["added b.txt"], String(w.model.toolResults));
    assert.throws(() => Deno.statSync(outside));
  },
  async "the real Codex does not start where it cannot hide a credential"(w) {
    w.write("../home/.ssh/id_ed25519", "key");
    const { error, warnings } = await w.delegate(CODEX, { code: 1 });
    assert.deepEqual([error.kind, w.model.requests.length], ["sandbox_unavailable", 0]);
    assert.match(warnings.join(), /elevated.*\.ssh/);
  },
  async "the self-test passes on Claude Code, and says that Codex cannot be confined"(w) {
    const { trials, error } = await w.delegate(["doctor", "--self-test"], { code: 1 });
    assert.ifError(error?.message);
    assert.deepEqual(trials.filter(({ holds }) => holds).map(({ agent }) => agent), Array(5).fill("claude"));
    assert.match(trials[5].detail, /sandbox = "elevated"/);
  },
};

const counts = { passed: 0, failed: 0 };
for (
  const [name, test] of Object.entries(TESTS).filter(([name]) => new RegExp(Deno.args[0] ?? "").test(name))
) {
  const w = new WindowsWorld();
  for (const args of [["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]]) await w.git(...args);
  const error = await test(w).then(() => undefined, (thrown) => thrown);
  await w.model[Symbol.asyncDispose]();
  counts[error ? "failed" : "passed"]++;
  console.log(`windows: ${name} ... ${error ? `FAILED\n${error.message}` : "ok"}`);
}
console.log(`${counts.passed} passed, ${counts.failed} failed`);
Deno.exit(Number(counts.failed > 0));
