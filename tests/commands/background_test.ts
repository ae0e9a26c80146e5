import assert from "node:assert/strict";
import { join } from "node:path";
import { assertSubset, callOf, HANG } from "../protocol/world.ts";
import { print } from "../relay/world.ts";
import { executables, exists, isAlive, until } from "../support/scratch.ts";
import { EDIT, GATE, test } from "./run_world.ts";

const said = (text) => print({ type: "assistant", message: { content: [{ type: "text", text }] } });

test("a detached run outlives its caller's whole process group", "claude", async (w) => {
  w.succeeds(`${GATE}\n${EDIT}`);
  const caller = `${join(executables, "delegate")} run x --detach --json; kill -KILL 0`;
  const { stdout, signal } = await w.run(join(w.system, "perl"), [
    "-e",
    "setpgrp; exec @ARGV",
    "sh",
    "-c",
    caller,
  ]);
  const { id, status, pid } = JSON.parse(stdout);
  assert.deepEqual([signal, status, isAlive(pid)], ["SIGKILL", "running", true]);
  assertSubset(await w.json("wait", id, "--timeout", "1s"), { code: 75, status: "running" });
  const waiting = w.json("wait", id);
  w.release();
  assertSubset(await waiting, { code: 0, changes: [{ path: "a.txt", kind: "modified" }] });
});

test("a killed supervisor leaves a lost run, which wakes its waiter", "claude", async (w) => {
  w.does(HANG);
  const { id, pid } = await w.json("run", "x", "--detach");
  await w.underWay();
  const waiting = w.json("wait", id);
  Deno.kill(pid, "SIGKILL");
  assertSubset(await waiting, { code: 5, status: "lost" });
  const worker = await w.pid("worker");
  await until("the worker has gone", () => !isAlive(worker));
  assert.match((await w.text("status")).stdout, /^\w{14} {2}lost /);
  assertSubset(await w.json("cancel", id), { code: 0, status: "lost" });
  w.succeeds();
  assertSubset(await w.json("followup", id, "go on"), { code: 0, overlaps: [] });
});

test("twenty runs at once leave twenty records, parseable throughout", "claude", async (w) => {
  w.succeeds();
  let ended = false;
  const all = Promise.all(Array.from({ length: 20 }, (_, at) => w.json("run", `task ${at}`)));
  all.finally(() => ended = true).catch(() => {});
  await until("all have ended", () => w.runs() && ended, 120_000);
  const runs = await all;
  assert.deepEqual(runs.map(({ status }) => status), Array(20).fill("completed"));
  assert.equal(new Set(runs.map(({ dir }) => dir)).size, 20);
  await w.json("run", "the last");
  const listed = await w.json("status");
  assert.deepEqual([listed.length, listed[0].objective], [20, "the last"]);
  assert.equal((await w.json("status", "--all")).length, 21);
});

test("runs that overlap in place say so, and one in a worktree does not", "claude", async (w) => {
  w.succeeds(`${EDIT}\n${GATE}`);
  const slow = await w.json("run", "x", "--detach", "--in-place");
  await w.pid("worker");
  w.succeeds("touch b.txt");
  assertSubset(await w.json("run", "y", "--worktree"), { overlaps: [] });
  const quick = await w.json("run", "y", "--in-place");
  assert.deepEqual((await w.json("wait", slow.id, quick.id, "--any")).map(({ id }) => id), [quick.id]);
  w.release();
  const both = await w.json("wait", slow.id, quick.id);
  assert.deepEqual(both.map(({ overlaps }) => overlaps), [[quick.id], [slow.id]]);
  for (const { warnings } of both) assert.match(warnings.join(), /overlapped/);
  assertSubset(await w.json("run", "z", "--in-place"), { overlaps: [] });
});

const DOORS = {
  "delegate run": (w) => w.open(["run", "Fix it."]),
  relay: (w) => w.launch([], { stdin: "Fix it." }),
  "run.sh": (w) => w.begin("run", callOf({}), { stdin: "# Objective\nFix it.\n" }),
};

for (const [door, start] of Object.entries(DOORS)) {
  test(`status, logs, wait and show see a run of ${door}`, "claude", async (w) => {
    w.succeeds(`${said("First.")}\n${GATE}\n${said("Second.")}`);
    const { done } = start(w);
    const { id } = await w.underWay();
    assert.match((await w.text("status")).stdout, new RegExp(`^${id}  running .* claude  Fix it\\.\n$`));
    assert.match((await w.text("logs", id)).stdout, /First\.\n-- running\n$/);
    const [following, waiting] = [w.text("logs", id, "-f"), w.json("wait", id)];
    w.release();
    assert.equal((await waiting).id, id);
    assert.match((await following).stdout, /First\.\nSecond\.\n.*^-- \w+/ms);
    await done;
    const raw = (await w.text("logs", id, "--raw")).stdout;
    assert.deepEqual(raw.trimEnd().split("\n").map((line) => JSON.parse(line).type).slice(-2), [
      "assistant",
      "result",
    ]);
    if (door === "relay") return;
    assert.match((await w.text("logs", id)).stdout, /-- completed: Renamed it\.\n$/);
    assert.match((await w.text("show", id, "changed files")).stdout, /- a\.txt/);
  });

  test(`cancel stops a run of ${door}, and keeps its edits`, "claude", async (w) => {
    w.does(`${EDIT}; ${HANG}`);
    const { done } = start(w);
    await w.pid("worker");
    assertSubset(await w.json("cancel", "last"), {
      ...{ code: 0, status: "cancelled", changes: [{ path: "a.txt", kind: "modified" }] },
    });
    await w.assertGone("worker");
    assert.notEqual((await done).code, 0);
  });
}

test("status keeps to this repository and to a type", "claude", async (w) => {
  assert.equal((await w.text("status")).stdout, "No runs in this repository yet.\n");
  await w.refuses(["wait", "last"], /no run in this repository/);
  await w.delegate();
  const { id, dir } = await w.json("run", "here");
  await w.json("run", "elsewhere", "--cd", w.tmp);
  const listed = async (...flags) => (await w.json("status", ...flags)).map(({ objective }) => objective);
  assert.deepEqual(await listed(), ["here", "Rename the flag."]);
  assert.deepEqual(await listed("--type", "Chore"), ["Rename the flag."]);
  assert.deepEqual(await listed("--all"), ["elsewhere", "here", "Rename the flag."]);
  assert.equal((await w.json("cancel", "last")).id, id);
  assert.ok(!exists(join(dir, "cancel")));
  await w.refuses(["status", id.slice(0, 2)], /several ids/);
  await w.refuses(["logs", "../x"], /no run "\.\.\/x"/);
});
