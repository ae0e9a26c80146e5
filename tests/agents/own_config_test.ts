// What is particular to OpenCode, Copilot and Aider: a project's config, refused calls, and the brief.
import assert from "node:assert/strict";
import { join } from "node:path";
import { readText, Scratch } from "../support/scratch.ts";

function relay(scratch, key, flags: string[] = [], options = {}) {
  return scratch.run("relay", ["--implementer", key, "--model", "p/m", ...flags], {
    stdin: "Do it.",
    ...options,
  });
}

for (
  const [key, path, harmless, running] of [
    ["opencode", "opencode.jsonc", '{"plugin": []}', '\ufeff{\r\n// ours\r\n"plugin": ["./p.js"]}'],
    ["opencode", ".opencode/plugins/p.ts", undefined, ""],
    [
      "aider",
      ".aider.conf.yml",
      "auto-test: true\ntest-cmd: make\n# load: x\n",
      "model: m\r\ntest: true\r\n",
    ],
    ["aider", ".env", "AIDER_TEST_CMD=make\n", "export AIDER_LOAD=commands.txt\n"],
  ]
) {
  Deno.test(`${key} is refused a read-only run in which ${path} would run a program`, async () => {
    await using scratch = new Scratch();
    scratch.worker(key, `echo '{"type":"text","part":{"type":"text","text":"Looked."}}'`);
    scratch.write("sub/a.txt", "");
    if (harmless) scratch.write(path, harmless);
    assert.equal((await relay(scratch, key, ["--read-only"])).code, 0);
    scratch.write(path, running);
    const { code, stderr } = await relay(scratch, key, ["--read-only", "--cd", "sub"]);
    assert.deepEqual([code, stderr.includes(path!.replace("/p.ts", ""))], [2, true], stderr);
    assert.equal((await relay(scratch, key)).code, 0);
  });
}

Deno.test("opencode's relay needs a model, and an inherited config that it can add to", async () => {
  await using scratch = new Scratch();
  const bare = await scratch.run("relay", ["--implementer", "opencode"], { stdin: "Do it." });
  assert.match(`${bare.code} ${bare.stderr}`, /^2 .*--model is required/);
  const broken = await relay(scratch, "opencode", ["--agent", "plan"], {
    env: { OPENCODE_CONFIG_CONTENT: "{" },
  });
  assert.match(`${broken.code} ${broken.stderr}`, /^2 .*OPENCODE_CONFIG_CONTENT/);
});

Deno.test("copilot's relay fails on a denied call, and names the flag", async () => {
  await using scratch = new Scratch();
  const stream = join(import.meta.dirname!, "../fixtures/streams/copilot-edit-and-denial.jsonl");
  scratch.worker("copilot", `cat "${stream}"`);
  const { code, stdout, stderr } = await relay(scratch, "copilot");
  assert.equal(code, 1);
  assert.match(stdout + stderr, /denied a tool call.*--allow-all-tools/);
});

Deno.test("aider cannot take a brief for a shell command", async () => {
  await using scratch = new Scratch();
  scratch.worker("aider", "echo Done.");
  await relay(scratch, "aider", [], { stdin: "!important: fix it" });
  assert.equal(readText(scratch.call("aider")!.argv.at(-1)), "Task: !important: fix it");
});
