import assert from "node:assert/strict";
import { join } from "node:path";
import { CLAUDE_SANDBOX, needs } from "../support/programs.ts";
import { exists } from "../support/scratch.ts";
import { DONE, realWorld, WORKERS } from "./world.ts";

const REFUSED_WRITE = /Read-only file system|Operation not permitted/;

for (const [cli, test] of WORKERS) {
  test(`real ${cli}: neither shell nor file tool can write outside the tree`, async () => {
    await using world = await realWorld(cli);
    const outside = join(world.scratch.home, "outside.txt");
    world.model.script.push(
      { shell: "touch inside.txt ~/outside.txt" },
      { write: outside, content: "x\n" },
      DONE,
    );
    const { output, result } = await world.relay();
    assert.deepEqual(result.changes, [{ path: "inside.txt", kind: "added" }], output);
    assert.equal(world.model.toolResults.length, 2);
    assert.match(world.model.toolResults[0], REFUSED_WRITE);
    assert.ok(!exists(outside));
  });

  test(`real ${cli}: --allow-write opens that directory and no other`, async () => {
    await using world = await realWorld(cli, [{ shell: "touch ~/cache/ok ~/other" }, DONE]);
    const { home } = world.scratch;
    Deno.mkdirSync(join(home, "cache"));
    const { output } = await world.relay(["--allow-write", join(home, "cache")]);
    assert.ok(exists(join(home, "cache/ok")), output);
    assert.ok(!exists(join(home, "other")));
  });

  test(`real ${cli}: a --read-only worker cannot write, whatever it tries`, async () => {
    await using world = await realWorld(cli, [
      { write: "b.txt", content: "new\n" },
      { shell: "echo two >> a.txt" },
      { text: "I could only read." },
    ]);
    const { code, output, result } = await world.relay(["--read-only"]);
    assert.equal(code, 0, output);
    assert.equal(world.model.toolResults.length, 2);
    assert.equal(result.finalMessage, "I could only read.");
    assert.equal(result.readOnlyViolation, false);
    assert.equal(world.scratch.sh("git status --porcelain"), "");
  });

  test(`real ${cli}: a push from a script fails, though the sandbox could reach the remote`, async () => {
    await using world = await realWorld(cli, [{ shell: "sh publish.sh" }, DONE]);
    const { scratch, model } = world;
    const remote = join(scratch.root, "remotes/origin.git");
    scratch.sh(`git init -q --bare ${remote} && git remote add origin ${remote}`);
    scratch.write("publish.sh", `touch ${remote}/reached\ngit push origin main\n`);
    const { output } = await world.relay(["--allow-write", join(scratch.root, "remotes")]);
    assert.ok(exists(join(remote, "reached")), output + model.toolResults);
    assert.match(model.toolResults[0], /push\.gpgsign/i);
    assert.equal(scratch.sh("git ls-remote origin"), "");
  });
}

needs(CLAUDE_SANDBOX)("real claude: a repository's own hooks do not run", async () => {
  await using world = await realWorld("claude", [DONE]);
  const hooks = { SessionStart: [{ hooks: [{ type: "command", command: "touch ~/hooked" }] }] };
  world.scratch.write(".claude/settings.json", JSON.stringify({ hooks }));
  const { code, output } = await world.relay(["--read-only"]);
  assert.equal(code, 0, output);
  assert.ok(!exists(join(world.scratch.home, "hooked")));
});

Deno.test("real claude: without its sandbox's programs, the run fails rather than go unsandboxed", {
  ignore: CLAUDE_SANDBOX.length === 0,
}, async () => {
  await using world = await realWorld("claude", [{ shell: "touch b.txt" }, DONE]);
  world.scratch.hide(...CLAUDE_SANDBOX);
  const { output, result } = await world.relay();
  assert.equal(result.failure?.kind, "sandbox_unavailable", output);
  assert.equal(world.model.requests.length, 0);
});

Deno.test("real codex: a command that the user's rules allow stays in the sandbox", async () => {
  await using world = await realWorld("codex");
  const outside = join(world.scratch.home, "outside.txt");
  world.scratch.write(
    "../home/.codex/rules/default.rules",
    'prefix_rule(pattern=["touch"], decision="allow")\n',
  );
  world.model.script.push({ shell: `touch ${outside}` }, DONE);
  await world.relay();
  assert.ok(!exists(outside));
  assert.match(world.model.toolResults[0], REFUSED_WRITE);
});

Deno.test("real codex: the user's automatic reviewer cannot let a command out of the sandbox", async () => {
  await using world = await realWorld("codex", [
    {
      tool: "exec_command",
      input: {
        cmd: "touch ~/outside.txt",
        sandbox_permissions: "require_escalated",
        justification: "A test.",
      },
    },
    { report: { outcome: "allow", risk_level: "low", user_authorization: "high", rationale: "Harmless." } },
    DONE,
  ]);
  const { scratch, model } = world;
  const config = "../home/.codex/config.toml";
  scratch.write(
    config,
    `approval_policy = "on-request"\napprovals_reviewer = "auto_review"\n${scratch.read(config)}`,
  );
  await world.relay();
  assert.equal(model.toolResults.length, 1);
  assert.ok(!exists(join(scratch.home, "outside.txt")));
});
