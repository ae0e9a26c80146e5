// The whole back-off, which takes 42 s.
import assert from "node:assert/strict";
import { LIMITED, statuses, task, test } from "../commands/batch_world.ts";

test("a rate limit that lasts is tried four times, and the CLI's other tasks are skipped", async (w) => {
  w.plan([task("b", LIMITED), task("c", LIMITED), task("other", undefined, { agent: "codex" })]);
  const run = await w.batch("--jobs", "1");
  assert.deepEqual(statuses(run), { b: "failed", c: "skipped", other: "completed" });
  assert.deepEqual([run.error.kind, w.takeStarted()], ["rate_limit", ["b", "other", "b", "b", "b"]]);
  w.assertNoWorktree();
});
