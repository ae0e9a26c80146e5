// No process outlives a run, however the run ends.
import assert from "node:assert/strict";
import { join } from "node:path";
import { decode } from "../../src/system/text.ts";
import { executables, isAlive, until } from "../support/scratch.ts";
import {
  assertFields,
  BRIEF,
  CLIS,
  finish,
  isLocked,
  notePid,
  SESSION,
  test,
  testTogether,
} from "./world.ts";

// Each process ends by itself after a minute, so that a failing test leaves none behind for good.
const HANG = `${notePid("worker")}; exec sleep 60`;
const CHILDREN = `sleep 60 & ${notePid("child", "$!")}
setsid sh -c 'trap "" TERM; ${notePid("loner")}; exec sleep 60' &
until [ -s "$SCRATCH/loner.pid" ]; do sleep 0.01; done`;
const SIGNALS = [["SIGHUP", 129], ["SIGINT", 130], ["SIGTERM", 143]] as const;

type Case = Parameters<typeof testTogether>[1][number];
const forBoth = (name, body: Case[2]): Case[] => CLIS.map((cli) => [name, cli, body]);

/** Fails if the relay only returned because the worker's minute was over. */
async function promptly(done) {
  let run;
  done.then((ended) => run = ended, () => run = true);
  await until("the relay has ended", () => run, 45_000);
  return done;
}

testTogether("runs that must be stopped", [
  ...forBoth("a timeout keeps the session id and the changes", async (w) => {
    w.does(`echo two >> a.txt; ${CHILDREN}\n${HANG}`);
    const { code, result } = await promptly(w.relay(["--timeout", "3s"]));
    assertFields(result, { status: "timeout", exitCode: 143, signal: "SIGTERM", touchedFiles: [" M a.txt"] });
    assert.deepEqual(
      [code, result.sessionId ?? result.threadId, typeof result.error],
      [143, SESSION, "string"],
    );
    await w.assertGone("worker", "child", "loner");
  }),
  ["a worker that ignores SIGTERM is killed", "claude", async (w) => {
    w.does(`trap '' TERM; ${HANG}`);
    const { result } = await promptly(w.relay(["--timeout", "2s"]));
    assertFields(result, { status: "timeout", exitCode: 137, signal: "SIGKILL" });
    await w.assertGone("worker");
  }],
  ["a worker that exits 0 at the timeout has still timed out", "claude", async (w) => {
    w.does("trap 'exit 0' TERM; sleep 60 & wait");
    assertFields((await promptly(w.relay(["--timeout", "2s"]))).result, { status: "timeout", exitCode: 1 });
  }],
  ["a worker that closes its output and stays is timed out", "claude", async (w) => {
    w.does(`exec >&- 2>&-; ${HANG}`);
    assert.equal((await promptly(w.relay(["--timeout", "2s"]))).result.status, "timeout");
    await w.assertGone("worker");
  }],
  ...forBoth("a worker that lingers is judged by its result", async (w) => {
    w.does(`${finish(w.cli)}; ${HANG}`);
    const { code, result } = await promptly(w.relay());
    assert.equal(code, 0);
    assertFields(result, { status: "completed", exitCode: 0, finalMessage: "Done." });
    await w.assertGone("worker");
  }),
  ["a worker that lingers after an error has failed", "claude", async (w) => {
    w.does(`${finish(w.cli, "API Error", { is_error: true, api_error_status: 429 })}; ${HANG}`);
    const { result } = await promptly(w.relay());
    assert.deepEqual([result.status, result.failure.kind], ["failed", "rate_limit"]);
  }],
  ["a probe that hangs does not stop the run", "claude", async (w) => {
    w.succeeds("", `${notePid("probe")}; exec sleep 60`);
    assertFields((await promptly(w.relay())).result, { status: "completed", claudeVersion: "unknown" });
    await w.assertGone("probe");
  }],
]);

test("children that hold stdout neither delay nor outlive a good run", CLIS, async (w) => {
  w.succeeds(`${CHILDREN}\n(env -i setsid sleep 60 >&- 2>&- & ${notePid("orphan", "$!")})`);
  assert.equal((await promptly(w.relay())).result.status, "completed");
  await w.assertGone("child", "loner", "orphan");
});

test("a worker that never reads a large brief is judged as usual", "claude", async (w) => {
  w.write("../bin/claude", `#!/bin/sh\n${finish("claude")}\n`);
  assert.equal((await w.relay([], { stdin: "x".repeat(2_000_000) })).result.status, "completed");
});

testTogether("signals from the caller", [
  ...SIGNALS.flatMap(([signal, exitCode], at): Case[] => [
    [`${signal} during the run`, CLIS[at % 2], async (w) => {
      w.does(`${CHILDREN}\n${HANG}`);
      const { child, done } = w.launch();
      await w.pid("worker");
      child.kill(signal);
      const run = await promptly(done);
      assertFields(run.result, { status: "aborted", exitCode, signal });
      assert.deepEqual([run.code, run.stdout.match(/^relay: aborted/gm).length], [exitCode, 1]);
      assert.equal(w.stored(run).record.status, "cancelled");
      await w.assertGone("worker", "child", "loner");
    }],
    [`${signal} during the probe`, CLIS[(at + 1) % 2], async (w) => {
      w.does(HANG, `${notePid("probe")}; exec sleep 60`);
      const { child, done } = w.launch();
      await w.pid("probe");
      child.kill(signal);
      const run = await promptly(done);
      assertFields(run.result, { status: "aborted", exitCode, signal });
      await w.assertGone("probe");
      if (w.cli === "codex") assert.equal(w.called, undefined);
    }],
  ]),
  ["an edit made while dying is reported, and a second signal changes nothing", "claude", async (w) => {
    w.does(`trap 'echo x > late; ${notePid("dying")}' TERM; ${notePid("worker")}
for n in $(seq 600); do sleep 0.1; done`);
    const { child, done } = w.launch(["--read-only"]);
    await w.pid("worker");
    child.kill("SIGINT");
    await w.pid("dying");
    child.kill("SIGTERM");
    assertFields((await promptly(done)).result, {
      status: "aborted",
      exitCode: 130,
      changes: [{ path: "late", kind: "added" }],
      readOnlyViolation: true,
    });
    await w.assertGone("worker");
  }],
]);

test("our SIGKILL ends the worker's tree and frees the run's lock", CLIS, async (w) => {
  w.does(`trap '' TERM; ${CHILDREN}\n${HANG}`);
  const { child, done } = w.launch();
  const pids = [await w.pid("worker"), await w.pid("child"), await w.pid("loner")];
  const [{ dir, record }] = w.runs();
  assert.deepEqual([record.status, isLocked(dir)], ["running", true]);
  child.kill("SIGKILL");
  await child.status;
  assert.equal(isLocked(dir), false);
  await until("the tree has ended", () => !pids.some(isAlive), 10_000);
  assert.equal((await done).result, undefined);
});

test("SIGKILL of the relay.mjs in front of us ends the worker's tree", "claude", async (w) => {
  assert.equal((await w.run("delegate", ["install", "claude-delegate", "--dir", w.repo])).code, 0);
  w.does(`trap '' TERM; ${CHILDREN}\n${HANG}`);
  const node = decode(new Deno.Command("node", { args: ["-p", "process.execPath"] }).outputSync().stdout)
    .trim();
  const { child } = w.start(node, [".claude/skills/claude-delegate/scripts/relay.mjs"], { stdin: BRIEF });
  const pids = [await w.pid("worker"), await w.pid("child"), await w.pid("loner")];
  child.kill("SIGKILL");
  await until("the run is over", () => !pids.some(isAlive) && !isLocked(w.runs()[0].dir), 8_000);
});

test("a worker that kills the relay with its first command does not leak", "claude", async (w) => {
  // The earliest moment at which there is a worker: the relay may not have told its guard the pid yet.
  w.write("../bin/claude", `#!/bin/sh\n[ "$1" = -p ] || exit\nkill -KILL $(cat ../relay.pid)\n${HANG}\n`);
  for (let round = 0; round < 5; round++) {
    const { child, done } = w.launch();
    w.write("../relay.pid", String(child.pid));
    assert.equal((await done).signal, "SIGKILL");
  }
  await until("every worker has ended", () => survivors(w) === "", 10_000);
});

/** The processes that still have this world's environment. */
const survivors = (w) =>
  w.sh(`unset SCRATCH; exec grep -lszxF SCRATCH=${w.root} /proc/[0-9]*/environ | exec grep -v /$$/ || true`);

for (const signal of ["SIGTERM", "SIGKILL"] as const) {
  test(`${signal} at any moment of start-up leaves no process and no open record`, "codex", async (w) => {
    w.does(HANG);
    // The moments are spread over the time that start-up takes on this machine.
    const began = performance.now();
    const first = w.launch();
    await w.pid("worker");
    const startUp = performance.now() - began;
    first.child.kill(signal);
    await first.done;
    for (let step = 4; step <= 16; step++) {
      const { child, done } = w.launch([], { out: join(w.root, `out${step}`) });
      await new Promise((resolve) => setTimeout(resolve, startUp * step / 16));
      child.kill(signal);
      const { result } = await promptly(done);
      if (result) assert.equal(result.status, "aborted");
    }
    await until("every process has ended", () => survivors(w) === "", 10_000);
    for (const { dir, record } of w.runs()) {
      assert.equal(isLocked(dir), false);
      if (signal === "SIGTERM") assert.equal(record.status, "cancelled");
    }
  });
}

test("twenty runs at once leave twenty records, each always parseable", "claude", async (w) => {
  let runs;
  const all = Promise.all(Array.from({ length: 20 }, () => w.relay([], { out: null })));
  all.then((ended) => runs = ended, () => runs = []);
  await until("all have ended", () => w.runs() && runs, 90_000);
  await all;
  assert.deepEqual(runs.map(({ code }) => code), Array(20).fill(0));
  assert.equal(new Set(runs.map(({ result }) => result.briefPath)).size, 20);
  assert.deepEqual(
    w.runs().map(({ record }) => record.id).sort(),
    runs.map(({ result }) => result.runId).sort(),
  );
  assert.equal(w.runs().length, 20);
});

test("a caller that stops reading still gets its result", CLIS, async (w) => {
  w.succeeds("until [ -e ../closed ]; do sleep 0.02; done; seq 50000 >&2");
  const relay = `"${executables}/relay" --implementer ${w.cli} --out-dir ${w.out}`;
  await w.run("/bin/sh", ["-c", `${relay} 2>&1 | { exec <&-; touch ../closed; }`], { stdin: BRIEF });
  assert.equal(JSON.parse(w.artifact("result.json")).status, "completed");
});

test("a worker that cannot be started has failed", CLIS, async (w) => {
  w.write(`../bin/${w.cli}`, "#!/no/such/interpreter\n");
  const { code, result } = await w.relay();
  assert.deepEqual([code, result.status, typeof result.error], [1, "failed", "string"]);
});
