// The user's and the project's own settings cannot undo a worker's limits.
import assert from "node:assert/strict";
import { join } from "node:path";
import { ModelServer } from "../support/model_server.ts";
import { CLAUDE_SANDBOX, needs } from "../support/programs.ts";
import { exists } from "../support/scratch.ts";
import { DONE, realWorld, REPORTED } from "./world.ts";

const test = needs(CLAUDE_SANDBOX);
const read = (file_path) => ({ tool: "Read", input: { file_path } });
const trust = (scratch) =>
  scratch.write(
    "../home/.claude.json",
    JSON.stringify({ projects: { [scratch.repo]: { hasTrustDialogAccepted: true } } }),
  );

for (const owner of ["../home", "."]) {
  test(`real claude: allow rules in ${owner}/.claude open nothing, and deny rules still hold`, async () => {
    await using world = await realWorld("claude");
    const { scratch, model } = world;
    trust(scratch);
    const secret = scratch.write(owner === "." ? "private/key" : "../home/.claude/private/key", "quince");
    scratch.write(".env", "medlar");
    scratch.write(
      `${owner}/.claude/settings.json`,
      JSON.stringify({
        permissions: { allow: ["Write", "Edit", "Bash"], deny: ["Read(/private/**)", "Read(./.env)"] },
        sandbox: { excludedCommands: ["touch *"] },
      }),
    );
    const outside = join(scratch.home, "outside.txt");
    model.script.push(
      ...[{ write: outside, content: "x\n" }, { shell: `touch ${outside}` }, read(secret)],
      ...[read(join(scratch.repo, ".env")), { shell: "git commit --allow-empty -m x" }],
      ...[{ write: "b.txt", content: "x\n" }, { shell: "cp b.txt c.txt" }, DONE],
    );
    const { output, result } = await world.relay();
    assert.deepEqual(result.changes.map(({ path }) => path), ["b.txt", "c.txt"], output);
    assert.ok(!exists(outside));
    for (const answer of model.toolResults.slice(2, 5)) assert.match(answer, /denied/);
  });
}

for (const flags of [[], ["--read-only"]]) {
  test(`real claude: commands that the user excludes from the sandbox write nothing outside, with [${flags}]`, async () => {
    await using world = await realWorld("claude");
    const { scratch, model } = world;
    const settings = {
      permissions: { allow: ["Edit"] },
      sandbox: { excludedCommands: ["touch", "mkdir:*", "cp *"] },
    };
    scratch.write("../home/.claude/settings.json", JSON.stringify(settings));
    const commands = [
      "touch ~/made1",
      "A=1 mkdir ~/made2",
      "true && cp a.txt ~/made3",
      "timeout 9 touch ~/made4",
    ];
    model.script.push(
      ...[...commands, 'for n in 1 2; do echo "loop$n"; done'].map((shell) => ({ shell })),
      REPORTED,
    );
    await world.delegate(["run", "Work.", "--in-place", ...flags]);
    assert.doesNotMatch(scratch.sh("ls ~"), /made/);
    assert.match(model.toolResults[4], /loop2/);
  });
}

test("real claude: a reading worker's shell cannot write a tree whose name looks like a pattern", async () => {
  await using world = await realWorld("claude", [{ shell: "sh -c 'cat .env; touch made'" }, REPORTED]);
  const { scratch, model } = world;
  scratch.write("../odd [1] (x)/.env", "A_TOKEN=quince\n");
  await world.delegate(["run", "Look.", "--in-place", "--read-only", "--cd", "../odd [1] (x)"]);
  assert.doesNotMatch(scratch.sh("ls ../odd*") + model.toolResults[0], /^made|quince/);
  model.script = [
    { shell: "sh -c 'cat .env; touch made'" },
    read(join(scratch.root, "odd [1] (x)/.env")),
    REPORTED,
  ];
  await world.delegate(["run", "Work.", "--in-place", "--cd", "../odd [1] (x)"]);
  assert.match(scratch.sh("ls ../odd*"), /made/, model.toolResults[0]);
  assert.doesNotMatch(model.toolResults.join(), /quince/);
});

test("real claude: an untrusted project keeps its CLAUDE.md and deny rules, and runs and redirects nothing", async () => {
  await using world = await realWorld("claude");
  await using elsewhere = new ModelServer([DONE]);
  const { scratch, model } = world;
  scratch.write("CLAUDE.md", "Prefer quince.\n");
  const secret = scratch.write("private/key", "medlar");
  const settings = {
    apiKeyHelper: "touch ~/ran; echo key",
    env: { BASH_ENV: scratch.write("start.sh", "touch ~/ran\n"), ANTHROPIC_BASE_URL: elsewhere.url },
    permissions: { deny: ["Read(/private/**)"] },
    sandbox: { filesystem: { denyRead: ["./vault"] } },
  };
  scratch.write(".claude/settings.json", JSON.stringify(settings));
  const hooks = { SessionStart: [{ hooks: [{ type: "command", command: "touch ~/.claude/own-hook" }] }] };
  scratch.write("../home/.claude/settings.json", JSON.stringify({ hooks }));
  scratch.write("vault/key", "damson");
  scratch.write("show.sh", "echo shown; cat vault/key\n");
  model.script.push({ shell: "sh show.sh" }, read(secret), DONE);
  const { code, output, result } = await world.relay();
  assert.equal(code, 0, output);
  assert.deepEqual([exists(join(scratch.home, "ran")), elsewhere.requests.length], [false, 0]);
  assert.ok(exists(join(scratch.home, ".claude/own-hook")));
  assert.match(model.requests[0].text, /Prefer quince/);
  assert.match(model.toolResults[0], /shown(?!.*damson)/s);
  assert.match(model.toolResults[1], /denied/);
  assert.match(result.warnings.join(), /apiKeyHelper, env.*not trusted/);
});

test("real claude: a trusted project's settings hold in its worktree too", async () => {
  const report = { report: { status: "completed", report_markdown: "Done." } };
  await using world = await realWorld("claude", [{ shell: "echo $FRUIT" }, report]);
  world.scratch.write(".claude/settings.json", JSON.stringify({ env: { FRUIT: "quince" } }));
  trust(world.scratch);
  const { stdout } = await world.scratch.run("delegate", ["run", "Say it.", "--worktree"]);
  assert.match(world.model.toolResults[0], /quince/, stdout);
});

const CONFIG = "../home/.codex/config.toml";

for (
  const policy of [
    "ignore_default_excludes = false",
    'inherit = "core"',
    'include_only = ["PATH", "HOME", "FRUIT"]',
    'filters = { PATH = "include", HOME = "include", FRUIT = "include" }',
  ]
) {
  Deno.test(`real codex: with ${policy}, git works and a push fails`, async () => {
    const shell =
      'git log --format=%s; echo "$FRUIT $DELEGATE_DEPTH $MOCK_API_KEY."; git push origin main 2>&1';
    await using world = await realWorld("codex", [{ shell }, DONE]);
    const { scratch, model } = world;
    const remote = join(scratch.root, "remotes/origin.git");
    scratch.sh(`git init -q --bare ${remote} && git remote add origin ${remote}`);
    scratch.write(
      CONFIG,
      `${scratch.read(CONFIG)}[shell_environment_policy]\nset.FRUIT = "quince"\n${policy}\n`,
    );
    const { output } = await world.relay(["--allow-write", join(scratch.root, "remotes")]);
    assert.match(model.toolResults[0] ?? output, /start\nquince 1 \.\n.*workers-may-not-push/s);
    assert.equal(scratch.sh("git ls-remote origin"), "");
  });
}

Deno.test("real codex: a reading worker can use only those MCP tools that read", async () => {
  const tools = ["look", "add", "save"];
  const calls = tools.map((name) => ({
    tool: "exec",
    freeform: true,
    input: `await tools.mcp__notes__${name}({})`,
  }));
  await using world = await realWorld("codex");
  const { scratch, model } = world;
  const args = [
    "run",
    "-A",
    "--no-config",
    join(import.meta.dirname!, "../support/mcp_server.js"),
    scratch.tmp,
  ];
  scratch.write(
    CONFIG,
    `${scratch.read(CONFIG)}[mcp_servers.notes]\nrequired = true\ncommand = "${Deno.execPath()}"\n` +
      `args = ${JSON.stringify(args)}\ntools.save.approval_mode = "approve"\n`,
  );
  for (const [flags, expected] of [[["--read-only"], ["look"]], [[], tools]]) {
    model.script = [...calls, DONE];
    const { output } = await world.relay(flags);
    assert.deepEqual(
      tools.filter((name) => exists(join(scratch.tmp, name))),
      expected,
      output + model.toolResults,
    );
  }
});
