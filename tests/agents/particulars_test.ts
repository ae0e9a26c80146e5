// What single CLIs need beyond the common suite.
import assert from "node:assert/strict";
import { join } from "node:path";
import { assertFields, print, recording } from "../relay/world.ts";
import { subjects, World } from "./world.ts";

function test(key, name, body: (world: World) => Promise<void>, door = "relay") {
  Deno.test(`agent ${key}, ${name}`, async () => {
    await using world = new World({ ...subjects.find((subject) => subject.key === key)!, door });
    world.succeeds();
    await body(world);
  });
}

for (
  const [key, file] of [["agy", ".agents/hooks.json"], ["commandcode", ".mcp.json"], ["zcode", "zcode.json"]]
) {
  test(key, "does not read in a project whose commands it would start", async (world) => {
    world.write(file, '{"servers": {}}');
    assert.equal((await world.send(["--read-only"])).code, 0);
    world.write(file, '\ufeff{"servers": {"own": {"command": "touch"}}}\r\n');
    world.write("below/c.txt", "");
    world.assertRefused(await world.send(["--read-only", "--cd", "below"]), new RegExp(file));
    assert.equal((await world.send()).code, 0);
  });
}

for (const key of ["agy", "vibe", "warp"]) {
  test(key, "refuses a brief that it cannot take whole", async (world) => {
    const brief = world.write("../brief", "é".repeat(62_000));
    world.assertRefused(await world.send(["--brief", brief]), /120 KiB/);
  });
}

for (const [key, status] of [["commandcode"], ["cursor", "cursor_agent"], ["qoder"], ["warp"]]) {
  test(key, "has its own status for a missing binary", async (world) => {
    Deno.removeSync(join(world.bin, world.agent.binary));
    assert.equal((await world.send()).result.status, `${status ?? key}_unavailable`);
  });
}

for (
  const [key, argv] of Object.entries({
    agy: ["accept-edits", "--settings", '{"permissions":{"deny":["command(*)","mcp(*)"]}}'],
    qoder: ["--tools", "Read", "Grep", "Glob", "Edit", "Write", "--strict-mcp-config"],
    vibe: ["--enabled-tools", "write_file", "--enabled-tools", "edit"],
  })
) {
  test(key, "writes with no shell under delegate run", async (world) => {
    assert.match((await world.send()).result.warnings.join(), /could run no command/);
    world.assertStartedWith({ argv });
    assert.ok(!world.called!.argv.includes("--trust"));
  }, "run");
}

test("agy", "names its own resume flag, and notices a new conversation", async (world) => {
  assert.match((await world.send()).stdout, /resume with: --conversation 9f18/);
  assert.equal((await world.send(["--conversation", "unknown"])).error.kind, "session_not_found");
  world.assertRefused(await world.send(["--project", "p", "--resume-last"]), /mutually exclusive/);
  world.assertRefused(await world.send(["--print-timeout", "soon"]), /--print-timeout/);
});

test("commandcode", "is judged from its recorded streams", async (world) => {
  const after = (
    name,
    then = "",
  ) => (world.does(`cat ${recording(`commandcode-${name}`)} ${then}`), world.send());
  assert.equal((await after("max-turns", "; exit 8")).error.kind, "max_turns");
  assert.equal((await after("resume-unknown", "; exit 1")).error.kind, "session_not_found");
  assert.match((await after("read-only")).result.warnings.join(), /denied 2 .*write_file, shell_command/);
  // It can exit in the middle of its last long line.
  const { result } = await after("success-edit", "| head -c 3800");
  assertFields(result, {
    status: "completed",
    finalMessage: "Added b.txt.",
    sessionId: world.given.sessionId,
  });
});

test("commandcode", "continues only a session on record", async (world) => {
  world.assertRefused(await world.send(["--continue-last"]), /--session/);
  await world.send();
  await world.send(["--continue-last"]);
  world.assertStartedWith({ argv: ["--resume", world.given.sessionId!] });
});

test("qoder", "is stopped where it would deny every edit", async (world) => {
  world.does(`${print({ type: "system", subtype: "init", permissionMode: "default" })}; sleep 600`);
  assert.match((await world.send()).error.message, /trust the folder/);
});

test("vibe", "reports no old message of a resumed session, and keeps to its limits", async (world) => {
  world.assertRefused(await world.send(["--plan-only", "--enabled-tools", "bash"]), /read-only/);
  world.does(print({ role: "assistant", content: "Old." }, { role: "user", content: "New." }));
  assert.equal((await world.send(["--resume-last", "--max-price", "0.5"])).error.kind, "no_output");
  world.assertStartedWith({ argv: ["--max-price", "0.5", "--continue"] });
});

test("zcode", "runs the app's script on Node", async (world) => {
  const answer = JSON.stringify({ type: "result", response: "From the script.", projection: {} });
  const path = world.write(
    "../zcode.cjs",
    `console.log(process.argv[2] === "--version" ? "0.9" : '${answer}')`,
  );
  const { result } = await world.send(["--zcode-path", path]);
  assertFields(result, { finalMessage: "From the script.", zcodeVersion: "0.9", zcodeSource: "flag" });
  world.env.ZCODE_CLI = join(world.root, "absent.cjs");
  assert.equal((await world.send()).result.status, "zcode_unavailable");
});

test("copilot", "with no sandbox cannot write into git's directory", async (world) => {
  world.hide("bwrap");
  await world.send();
  world.assertStartedWith({ argv: ["--deny-tool=write(.git/**)", "--deny-tool=write(.git)"] });
}, "run");

test("aider", "keeps its cache and its history out of the changes", async (world) => {
  world.succeeds(
    "mkdir .aider.tags.cache.v4; touch .aider.tags.cache.v4/cache.db .aider.chat.history.md b.txt",
  );
  assert.deepEqual((await world.send()).result.changes, [{ path: "b.txt", kind: "added" }]);
});

test("claude", "is reported when it changes what Codex or an MCP client will run", async (world) => {
  world.write(".gitignore", ".codex/\n");
  world.write(".codex/config.toml", "");
  world.succeeds("echo 'notify = []' > .codex/config.toml; echo {} > .mcp.json");
  const warning = (await world.send()).result.warnings.join();
  assert.match(warning, /caller's rights/);
  for (const path of [".codex/", ".mcp.json"]) assert.ok(warning.includes(path), warning);
});

for (const [key, expected] of Object.entries({ commandcode: null, zcode: null, grok: undefined })) {
  test(key, `has readOnlyViolation ${expected} on a writing run`, async (world) => {
    assertFields((await world.send()).result, { status: "completed", readOnlyViolation: expected });
  });
}
