// What the soak has found, each at the one moment that shows it.
import assert from "node:assert/strict";
import { FILE, HOLD, statuses, task, test as batchTest } from "../commands/batch_world.ts";
import { dispatchOf, filesOf, test } from "../protocol/world.ts";
import { until } from "../support/scratch.ts";

test("a dispatch that is killed before its guard exists does not stay `running`", "claude", async (w) => {
  const plan = await w.prepared();
  // Git is asked where the repository is before the guard starts.
  w.write("../bin/git", "#!/bin/sh\nkill -KILL $PPID\n", 0o755);
  const { signal } = await w.run("dispatch", dispatchOf(plan));
  assert.equal(signal, "SIGKILL");
  await until("the run is not running", () => filesOf(plan).observe.state.phase !== "running");
});

batchTest("a killed batch shows no task as running", async (w) => {
  w.plan([task("held", HOLD)]);
  const { child, done } = w.open(["batch", FILE]);
  const { id } = await until(
    "the task is recorded as running",
    () => w.runs().map(({ record }) => record).find(({ tasks }) => tasks?.[0].status === "running"),
  );
  child.kill("SIGKILL");
  await done;
  assert.deepEqual(statuses(await w.json("status", id)), { held: "lost" });
  await until(
    "the task has ended",
    async () => (await w.json("status")).every((run) => run.status !== "running"),
  );
});
