// A worker is done only when it has no work pending, and stalled only when nothing is happening.
import assert from "node:assert/strict";
import { assertSubset } from "../protocol/world.ts";
import { CLAUDE_SANDBOX, needs } from "../support/programs.ts";
import { until } from "../support/scratch.ts";
import { DONE, realWorld, REPORTED, WORKERS } from "./world.ts";

const inBackground = (command) => ({ tool: "Bash", input: { command, run_in_background: true } });
const WAITING = { text: "Waiting for the build." };

/** A build that outlasts the time that a finished worker has to exit. Asked for a report, the model is reminded once. */
const slowBuild = (structured) => [
  inBackground("sleep 8; echo x > built"),
  ...structured ? [WAITING, WAITING] : [WAITING],
  { shell: "cp built after" },
  structured ? REPORTED : DONE,
];

const claudeTest = needs(CLAUDE_SANDBOX);

claudeTest("real claude: a task goes on after its background build, through every door", async () => {
  const doors = {
    relay: async (w) => (await w.relay()).result.status,
    async run(w) {
      const run = await w.delegate(["run", "Build.", "--stall-timeout", "4s"]);
      assert.equal(run.usage.outputTokens, 100);
      return run.status;
    },
    "run.sh": async (w) =>
      JSON.parse((await w.scratch.run("run", ["chore", "M", "haiku", "", "me"], { stdin: "Build." })).stdout)
        .status,
  };
  await Promise.all(
    Object.entries(doors).map(async ([door, call]) => {
      await using w = await realWorld("claude", slowBuild(door !== "relay"));
      assert.deepEqual([door, await call(w), w.scratch.read("after")], [door, "completed", "x\n"]);
    }),
  );
});

claudeTest("real claude: a report ends the wait for a background server, which is named", async () => {
  await using w = await realWorld("claude", [inBackground("sleep 600"), REPORTED]);
  assertSubset(await w.delegate(["run", "Serve."]), {
    status: "completed",
    warnings: { 0: /stopped: sleep 600/ },
  });
});

claudeTest("real claude: pending work that the timeout cuts short is not completed", async () => {
  await using w = await realWorld("claude", [inBackground("sleep 600"), WAITING]);
  assert.equal((await w.relay(["--timeout", "6s"])).result.status, "timeout");
});

for (const [cli, test] of WORKERS) {
  test(`real ${cli}: a silent command is no stall, and a silent model is`, async () => {
    await using w = await realWorld(cli, [{ shell: "sleep 8; echo x > built" }, { hang: true }]);
    const { id } = await w.delegate(["run", "Build.", "--stall-timeout", "5s", "--detach"]);
    await until(
      "status names the command",
      async () => /sleep 8/.test((await w.delegate(["status", id])).waitingFor),
    );
    assertSubset(await w.delegate(["wait", id]), { status: "timeout", error: { kind: "stalled" } });
    assert.equal(w.scratch.read("built"), "x\n");
  });

  test(`real ${cli}: a worker whose endpoint refuses connections ends as network`, async () => {
    await using w = await realWorld(cli);
    await w.model[Symbol.asyncDispose]();
    const { id } = await w.delegate(["run", "Fix.", "--stall-timeout", "7s", "--detach"]);
    await until(
      "status names the wait",
      async () =>
        /^waiting for: its model, after \d+ failed/m.test(
          (await w.scratch.run("delegate", ["status", id])).stdout,
        ),
    );
    assertSubset(await w.delegate(["wait", id]), { status: "failed", error: { kind: "network" } });
  });
}
