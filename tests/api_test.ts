// The library, in this process: nothing of the test's own directory or environment may reach a run.
import assert from "node:assert/strict";
import { join } from "node:path";
import * as api from "../src/mod.ts";
import { FILE, task } from "./commands/batch_world.ts";
import { test as batchTest } from "./commands/batch_world.ts";
import { EDIT, GATE, test } from "./commands/run_world.ts";
import { assertSubset } from "./protocol/world.ts";
import { isAlive, readText } from "./support/scratch.ts";

const contextOf = (w) => ({ cwd: w.repo, env: w.env });

test("API: two runs in one process both finish, and the host's own child lives on", "claude", async (w) => {
  const context = contextOf(w);
  const own = w.start(join(w.system, "sleep"), ["60"]).child;
  w.succeeds(GATE);
  w.also("codex");
  const [slow, quick] = await Promise.all(
    ["claude", "codex"].map((agent) => api.start({ task: "Fix.", agent }, context)),
  );
  assertSubset(slow, { status: "running", door: "api" });
  assert.equal((await api.wait(quick.id, context)).status, "completed");
  assert.equal((await api.wait(slow.id, { ...context, timeoutMs: 50 })).status, "running");
  w.release();
  assert.equal((await api.wait(slow.id, context)).status, "completed");
  assert.equal(isAlive(own.pid), true);
  assert.deepEqual([w.called.env.HOME, w.called.env.DELEGATE_TEST_BIN], [w.home, undefined]);
  assert.equal((await api.list(context)).length, 2);
});

test("API: a run is followed up, read, applied twice at once, undone and cleaned", "claude", async (w) => {
  const context = contextOf(w);
  w.succeeds(EDIT);
  const first = await api.wait((await api.start({ task: "Fix.", worktree: true }, context)).id, context);
  const { id } = await api.followUp(first.id, { task: "More." }, context);
  const events = await Array.fromAsync(api.events(id, { ...context, follow: true }));
  assert.ok(events.some(({ type }) => type === "finished"));
  assertSubset(await api.wait(id, context), { status: "completed", follows: first.id });
  assert.match(new TextDecoder().decode((await api.diff(id, context)).patch), /^\+more\n\+more$/m);
  const applied = await Promise.allSettled([api.apply(id, context), api.apply(id, context)]);
  assert.ok(applied.some(({ status }) => status === "fulfilled"));
  assert.equal(w.read("a.txt"), "one\nmore\nmore\n");
  w.write("a.txt", "one\nmine\n");
  await assert.rejects(api.undo(id, context), { name: "DelegateError", kind: "conflict" });
  w.write("a.txt", "one\nmore\nmore\n");
  await api.undo(id, context);
  assert.equal(w.read("a.txt"), "one\n");
  assert.ok((await api.clean(context)).freedBytes > 0);
});

test("API: a run can be cancelled, and a bad request is refused with its kind", "claude", async (w) => {
  const context = contextOf(w);
  w.succeeds(GATE);
  const { id } = await api.start({ task: "Fix." }, context);
  assert.equal((await api.cancel(id, context)).status, "cancelled");
  for (
    const [request, kind, message] of [
      [{ task: " " }, "usage", /empty/],
      [{ task: "x", agnet: "codex" }, "usage", /no field "agnet"/],
      [{ task: "x", rounds: "2" }, "usage", /wrong rounds/],
      [{ task: "x", model: "opus@most" }, "invalid_model", /effort/],
      [{ task: "x", type: "chore", chain: ["chore"] }, "cycle", /cycle/],
      [{ task: "x", worktree: true, cwd: ".." }, "usage", /needs a git repository/],
    ]
  ) await assert.rejects(api.start(request, context), { kind, message });
});

batchTest("API: a batch file is started and waited for", async (w) => {
  w.plan([task("b")]);
  const { id } = await api.batch(FILE, contextOf(w));
  assertSubset(await api.wait(id, contextOf(w)), {
    status: "completed",
    changes: [{ path: "b.txt", kind: "added" }],
  });
});

test("API: the manual's example works, through deno.json's export", "codex", async (w) => {
  w.succeeds(EDIT);
  const config = new URL("../deno.json", import.meta.url);
  const entry = new URL(JSON.parse(readText(config)).exports, config).href;
  const example = /```ts\n([^]*?)```/.exec(readText(new URL("../docs/api.md", import.meta.url)))![1];
  const script = w.write("../example.ts", example.replace("@delegate/delegate", entry));
  const { stdout, stderr } = await w.deno(["run", "-A", "-c", config.pathname, script]);
  assert.equal(stdout, "completed\nmodified a.txt\n", stderr);
});
