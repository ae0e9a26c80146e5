// The observe file while a worker runs, and how runs end when they are stopped.
import assert from "node:assert/strict";
import { CLIS, notePid } from "../relay/world.ts";
import { isAlive, readJson, until } from "../support/scratch.ts";
import {
  assertSubset,
  callOf,
  eventKinds,
  HANG,
  promptly,
  reports,
  test,
  testTogether,
  TIME,
} from "./world.ts";

const BEAT = { DELEGATE_OBSERVE_HEARTBEAT_INTERVAL: "1" };
const STALL = { ...BEAT, DELEGATE_OBSERVE_STALL_TIMEOUT_SECONDS: "2" };
const CHILDREN = `setsid sh -c 'trap "" TERM; ${notePid("loner")}; exec sleep 60' &
until [ -s "$SCRATCH/loner.pid" ]; do sleep 0.01; done`;

const observed = (plan, what, check) =>
  until(what, () => {
    const observe = readJson(plan.observe_file);
    return check(observe) && observe;
  });

testTogether("runs that are watched or stopped", [
  ["the heartbeat follows a running worker", "claude", async (w) => {
    w.succeeds(`${notePid("worker")}; printf oops >&2; until [ -e ../go ]; do sleep 0.05; done`);
    const plan = await w.prepared();
    const { child, done } = w.beginDispatch(plan, { env: BEAT });
    const first = await observed(plan, "output is counted", ({ heartbeat }) => heartbeat.stderr_bytes === 4);
    assertSubset(first, {
      state: { phase: "running", started_at: TIME, ended_at: null, dispatcher_pid: child.pid },
      heartbeat: {
        ts: TIME,
        last_stream_change_at: TIME,
        child_pid: await w.pid("worker"),
        backend: "claude",
      },
    });
    const later = await observed(plan, "the next beat", ({ heartbeat }) => heartbeat.ts > first.heartbeat.ts);
    assert.equal(later.heartbeat.last_stream_change_at, first.heartbeat.last_stream_change_at);
    w.write("../go", "");
    const { observe } = await done;
    assertSubset(observe.state, { phase: "ended", ended_at: TIME, exit_code: 0, response_present: true });
    assert.deepEqual(eventKinds(observe), ["run_created", "dispatch_start", "dispatch_end"]);
    assert.equal(observe.heartbeat.stdout_bytes, observe.streams.stdout.bytes);
    assert.ok(observe.state.duration_ms > 0);
  }],
  ["a silent worker and its children are stopped with 124", "codex", async (w) => {
    w.does(`trap '' TERM; echo two >> a.txt; ${CHILDREN}\n${HANG}`);
    const run = await promptly(w.delegate({}, { env: STALL }));
    assertSubset(run, {
      code: 124,
      json: { exit_code: 124, status: "failed", changes: [{ path: "a.txt", kind: "modified" }] },
      observe: { state: { phase: "stalled", exit_code: 124 }, streams: { stdout: { content: /thread_id/ } } },
    });
    assert.ok(eventKinds(run.observe).includes("stall_timeout"));
    await w.assertGone("worker", "loner");
  }],
  ["output on stderr is no stall", "claude", async (w) => {
    w.succeeds("for n in $(seq 20); do echo . >&2; sleep 0.2; done");
    assert.equal((await w.delegate({}, { env: STALL })).code, 0);
  }],
  ["a report that was written before a stall is kept", "devin", async (w) => {
    w.does(`printf -- '---\\nstatus: partial\\n---\\nHalf.' > "$TMPDIR/../report.md"; ${HANG}`);
    assertSubset(await promptly(w.delegate({}, { env: STALL })), {
      code: 124,
      response: { status: "partial", sections: ["Half."] },
    });
  }],
  ...["claude", "agent"].map((cli) => ["a worker that lingers is judged by its report", cli, async (w) => {
    w.does(`${reports(cli)}; ${HANG}`);
    assertSubset(await promptly(w.delegate()), { code: 0, json: { status: "completed" } });
    await w.assertGone("worker");
  }]),
  ...Object.entries({ SIGHUP: 129, SIGINT: 130, SIGTERM: 143 }).map(([signal, code]) => [
    `${signal} ends the tree, and run still prints its JSON`,
    "claude",
    async (w) => {
      w.does(`${CHILDREN}\n${HANG}`);
      const { child, done } = w.begin("run", callOf({}));
      await w.pid("worker");
      child.kill(signal);
      assertSubset(await promptly(done), {
        code,
        json: { exit_code: code, status: "failed" },
        observe: { state: { phase: "ended", exit_code: code }, error: { kind: "cancelled" } },
      });
      await w.assertGone("worker", "loner");
    },
  ]),
  ["SIGKILL ends the tree, and the observe file says that the run was lost", "codex", async (w) => {
    w.does(`${CHILDREN}\n${HANG}`);
    const plan = await w.prepared();
    const { child } = w.beginDispatch(plan);
    const pids = [await w.pid("worker"), await w.pid("loner")];
    child.kill("SIGKILL");
    const observe = await observed(plan, "the run has ended", ({ state }) => state.phase === "ended");
    assertSubset(observe, { error: { kind: "lost" }, state: { response_present: false } });
    await until("the tree has ended", () => !pids.some(isAlive), 10_000);
  }],
]);

test(
  "a kill between the run's end and the last observe file does not leave it running",
  "claude",
  async (w) => {
    w.succeeds();
    const plan = await w.prepared({ last: "resumable" });
    // Git is asked for HEAD once more after the response is written.
    const kill = `[ -e "${plan.response_file}" ] && kill -s KILL $PPID`;
    w.write("../bin/git", `#!/bin/sh\n${kill}\nexec ${w.system}/git "$@"\n`, 0o755);
    await w.dispatch(plan);
    const observe = await observed(plan, "the run has ended", ({ state }) => state.phase === "ended");
    assert.equal(observe.error.kind, "lost");
  },
);

test("no child outlives a good run", CLIS, async (w) => {
  w.succeeds(CHILDREN);
  assert.equal((await promptly(w.delegate())).code, 0);
  await w.assertGone("loner");
});

test("a run that is being dispatched cannot be dispatched again", "claude", async (w) => {
  w.does(HANG);
  const plan = await w.prepared();
  const first = w.beginDispatch(plan);
  await w.pid("worker");
  w.succeeds();
  assertSubset(await w.dispatch(plan), {
    code: 1,
    response: undefined,
    observe: { state: { phase: "running", dispatcher_pid: first.child.pid } },
  });
  first.child.kill();
  await first.done;
});

test("the streams' tails are kept up to a limit", "claude", async (w) => {
  w.succeeds("printf 0123456789 >&2");
  for (const [max, content] of [["4", "6789"], ["0", "0123456789"]]) {
    const { observe } = await w.delegate({}, { env: { DELEGATE_OBSERVE_STREAM_MAX_BYTES: max } });
    assert.deepEqual(observe.streams.stderr, { bytes: 10, truncated: max === "4", content });
  }
});

test("twenty runs at once share no file", "claude", async (w) => {
  const runs = await Promise.all(Array.from({ length: 20 }, () => w.delegate()));
  assert.deepEqual(
    runs.map(({ code, json }) => [code, readJson(json.observe_file).state.phase]),
    Array(20).fill([0, "ended"]),
  );
  assert.equal(new Set(runs.map(({ json }) => json.run_dir)).size, 20);
  assert.equal(w.runs().length, 20);
});

test("a signal during the version probe starts no worker", "agent", async (w) => {
  w.does(HANG, `${notePid("probe")}; exec sleep 60`);
  const { child, done } = w.begin("run", callOf({ model: "composer-2.5" }));
  await w.pid("probe");
  child.kill("SIGTERM");
  assertSubset(await promptly(done), { code: 143, observe: { state: { phase: "ended", exit_code: 143 } } });
  await w.assertGone("probe");
  assert.equal(w.called, undefined);
});
