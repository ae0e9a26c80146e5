// What a worker of each type is told, and what it is allowed.
import assert from "node:assert/strict";
import { join } from "node:path";
import { CLIS } from "../relay/world.ts";
import { exists, readText } from "../support/scratch.ts";
import { after, assertSubset, MODELS, REQUEST, ScriptWorld, test } from "./world.ts";

const TYPES = ["chore", "implement", "explore", "review", "htmldoc", "custom"];
const HOOKS = "--dangerously-bypass-hook-trust";

/** The prompt, wherever the CLI takes it from. */
function promptOf({ called: { argv, stdin } }) {
  return argv.includes("--prompt-file") ? readText(after(argv, "--prompt-file")) : stdin;
}

function assertShort(w, type) {
  const prompt = promptOf(w);
  assert.ok(prompt.includes(REQUEST.trimEnd()), prompt);
  const ours = prompt.replace(REQUEST.trimEnd(), "");
  for (const word of [type, "AGENTS.md", "Summary"]) {
    assert.ok(ours.includes(word), `no ${word} in:\n${ours}`);
  }
  const { length } = new TextEncoder().encode(ours);
  assert.ok(length <= 1200, `${length} bytes for ${type}:\n${ours}`);
}

test("our words in a prompt stay within 1,200 bytes", Object.keys(MODELS), async (w) => {
  w.write("a.txt", "something to review\n");
  for (const type of TYPES) {
    await w.delegate({ type, chain: '["ancestor"]' });
    assertShort(w, type);
    assert.match(promptOf(w), /ancestor/);
  }
});

for (
  const [cli, script, type] of [
    ["codex", "run-imagegen", "imagegen"],
    ["grok", "run-x-research", "xresearch"],
  ]
) {
  Deno.test(`scripts, ${cli}: our words in the prompt of ${script} stay within 1,200 bytes`, async () => {
    await using w = new ScriptWorld(cli);
    await w.script(script, ["", "caller"]);
    assertShort(w, type);
  });
}

test("a large request is named in the prompt as a file", "claude", async (w) => {
  await w.delegate({ type: "explore" }, { env: { DELEGATE_REQUEST_INLINE_MAX: "20" } });
  assert.doesNotMatch(w.called.stdin, /Rename the flag/);
  assert.match(readText(w.called.stdin.match(/\/\S+\.md/)[0]), /Rename the flag/);
});

test("a review gets the uncommitted work as a diff file", "claude", async (w) => {
  w.sh("echo unstaged >> a.txt; echo staged > b.txt; git add b.txt; echo untracked > c.txt");
  const before = w.sh("git status --porcelain");
  await w.delegate({ type: "review" });
  const diff = readText(w.called.stdin.match(/\/\S+\.(diff|patch)\b/)[0]);
  for (const part of ["+unstaged", "+staged", "c.txt"]) assert.ok(diff.includes(part), diff);
  assert.equal(w.sh("git status --porcelain"), before);
});

test("full access is only ever asked for, and never reaches a reading type", CLIS, async (w) => {
  const levelOf = async (type, env = {}) => {
    const { json, observe } = await w.delegate({ type }, { env });
    const full = w.called.argv.some((word) => /^(--dangerously-skip|danger-full)/.test(word));
    const { access } = w.runs().find(({ record }) => record.id === json.run_id)!.record;
    assert.equal(full, access === "full");
    assert.equal(
      observe.mcp_config.source,
      w.called.argv.includes("--strict-mcp-config") ? "none" : "shared",
    );
    return access;
  };
  for (const type of TYPES) {
    const reads = type === "explore" || type === "review";
    assert.equal(await levelOf(type), reads ? "read" : "write");
    assert.equal(await levelOf(type, { DELEGATE_ACCESS: "full" }), reads ? "read" : "full");
  }
  const env = { CODEX_DELEGATE_SANDBOX: "danger-full-access" };
  assert.equal(await levelOf("chore", env), w.cli === "codex" ? "full" : "write");
  assert.equal(await levelOf("review", env), "read");
});

test("untrusted hooks run only when asked for, and only for work that edits", "codex", async (w) => {
  for (
    const [type, env, enabled] of [
      ["chore", {}, false],
      ["chore", { DELEGATE_CODEX_HOOKS: "1" }, true],
      ["implement", { DELEGATE_ACCESS: "full" }, true],
      ["chore", { DELEGATE_ACCESS: "full", DELEGATE_CODEX_HOOKS: "no" }, false],
      ["review", { DELEGATE_CODEX_HOOKS: "1" }, false],
    ]
  ) {
    const { observe } = await w.delegate({ type }, { env });
    assert.deepEqual([w.called.argv.includes(HOOKS), observe.project_hooks.enabled], [enabled, enabled]);
  }
});

test("without its sandbox the worker has no shell, and the caller is told", "claude", async (w) => {
  w.hide("bwrap");
  const { json } = await w.delegate();
  assert.doesNotMatch(after(w.called.argv, "--tools"), /Bash/);
  assert.match(json.warnings.join(), /bubblewrap/);
});

test("a worker cannot push, and no credential is copied", CLIS, async (w) => {
  w.write("../home/.claude/.credentials.json", "made-up-token");
  w.write("../home/.codex/auth.json", "made-up-token");
  w.sh("git init -q --bare ../remote.git; git remote add origin ../remote.git");
  w.succeeds(`git push origin main; grep -rl made-up-token ${w.work} ${w.store} > ../copies`);
  await w.dispatch(await w.prepared({ last: "resumable" }));
  assert.deepEqual([w.sh("git ls-remote origin"), w.read("../copies")], ["", ""]);
  assertSubset(w.called.env, { CLAUDE_CONFIG_DIR: undefined, CODEX_HOME: undefined });
});

test("a change during a reading run is reported", CLIS, async (w) => {
  w.succeeds("touch b.txt");
  const { json } = await w.delegate({ type: "explore" });
  assert.deepEqual(
    [json.changes, exists(join(w.repo, "b.txt"))],
    [[{ path: "b.txt", kind: "added" }], false],
  );
  assert.match(json.warnings.join(), /read-only/);
});
