// `delegate run` and its follow-ups on the real CLIs.
import assert from "node:assert/strict";
import { join } from "node:path";
import { assertSubset } from "../protocol/world.ts";
import { ModelServer } from "../support/model_server.ts";
import { useRealCli } from "../support/real_clis.ts";
import { executables, exists } from "../support/scratch.ts";
import { realWorld, WORKERS } from "./world.ts";

const report = (text) => ({ report: { status: "completed", report_markdown: `# Summary\n${text}` } });

async function delegate(scratch, ...args: string[]) {
  const { code, stdout, stderr } = await scratch.run("delegate", [...args, "--json"]);
  assert.equal(code, 0, stdout + stderr);
  return JSON.parse(stdout);
}

for (const [cli, test] of WORKERS) {
  test(`real ${cli}: a worktree run and its follow-up keep their history, and apply as one`, async () => {
    await using world = await realWorld(cli, [
      { write: "b.txt", content: "new\n" },
      report("Noted: quince."),
      { shell: "cat mine.txt b.txt > c.txt" },
      report("Joined them."),
    ]);
    const { scratch, model } = world;
    scratch.write("mine.txt", "unsaved\n");
    const first = await delegate(scratch, "run", "Remember the fruit.", "--worktree", "--timeout", "60s");
    assertSubset(first, { summary: "Noted: quince.", changes: [{ path: "b.txt", kind: "added" }] });
    const second = await delegate(scratch, "followup", first.id, "Join the files.");
    assert.equal(second.sessionId, first.sessionId);
    assert.match(model.requests[2].text, /Remember the fruit.*quince.*Join the files/s);
    assert.equal(second.usage.outputTokens, first.usage.outputTokens);
    assert.ok(!exists(join(scratch.repo, "b.txt")));
    await delegate(scratch, "apply", second.id);
    assert.deepEqual([scratch.read("b.txt"), scratch.read("c.txt")], ["new\n", "unsaved\nnew\n"]);
    const { lines } = await delegate(scratch, "logs", second.id);
    assert.match(lines.join("\n"), /cat mine\.txt.*-- completed: Joined them\.$/s);

    // Once applied, the session goes on in a fresh worktree.
    model.script = [{ shell: "cp c.txt d.txt" }, report("Copied it.")];
    const third = await delegate(scratch, "followup", "last", "Copy it.");
    assert.deepEqual(third.changes, [{ path: "d.txt", kind: "added" }]);
    assert.match(model.requests[4].text, /quince.*Copy it/s);
  });
}

Deno.test("real claude: a rate limit falls back to the real Codex, which gets the edits so far", async () => {
  await using world = await realWorld("claude", [{ write: "b.txt", content: "new\n" }, { status: 429 }]);
  await using second = new ModelServer([{ write: "c.txt", content: "more\n" }, report("Finished it.")]);
  await useRealCli(world.scratch, "codex", second);
  const run = await delegate(world.scratch, "run", "Write both.", "--fallback", "codex", "--timeout", "60s");
  assertSubset(run, { agent: "codex", summary: "Finished it." });
  assert.deepEqual(run.attempts.map(({ agent, error }) => [agent, error?.kind]), [
    ["claude", "rate_limit"],
    ["codex", undefined],
  ]);
  assert.deepEqual(run.changes.map(({ path }) => path), ["b.txt", "c.txt"]);
  assert.match(second.requests[0].text, /Write both\..*earlier worker.*b\.txt/s);
});

Deno.test("in the real Codex's sandbox --detach is refused, with the alternative", async () => {
  await using world = await realWorld("codex");
  const { code, stderr } = await world.scratch.run(join(world.scratch.bin, "codex"), [
    ...["sandbox", "-c", "sandbox_mode=workspace-write", "--"],
    ...[join(executables, "delegate"), "run", "x", "--detach"],
  ]);
  assert.equal(code, 2, stderr);
  assert.match(stderr, /--detach cannot work.*foreground/);
  assert.equal(world.model.requests.length, 0);
});
