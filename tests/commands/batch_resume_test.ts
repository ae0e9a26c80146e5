// Running a batch file again.
import assert from "node:assert/strict";
import { join } from "node:path";
import { assertSubset } from "../protocol/world.ts";
import { exists, until } from "../support/scratch.ts";
import { FILE, HOLD, paths, task, test } from "./batch_world.ts";

/** Tasks that each append their id to one file, so that a repeat shows. */
const chain = (...ids: string[]) =>
  ids.map((id, at) => task(id, `echo ${id} >> a.txt`, { needs: at ? [ids[at - 1]] : [] }));

test("only what failed or was edited is done again, with what needs it", async (w) => {
  const flaky = task("flaky", 'test -e "$SCRATCH/open" || exit 1');
  const [b, c, d] = chain("b", "c", "d");
  const again = async (tasks, more = {}, ...flags: string[]) => {
    w.plan(tasks, more);
    assert.equal((await w.batch("--jobs", "1", ...flags)).code, 0);
    return w.takeStarted();
  };
  w.plan([b, c, d, flaky]);
  assert.equal((await w.batch()).code, 1);
  w.takeStarted();
  w.release();
  assert.match((await w.text("batch", FILE, "--dry-run")).stdout, /^b +done already.*^1 of 4 tasks/ms);
  assert.deepEqual(await again([b, c, d, flaky]), ["flaky"]);
  assert.deepEqual(await again([flaky, d, c, b], { defaults: { timeout: "1h" } }), []);
  assertSubset(await w.json("status", "last"), { usage: null, tasks: { 0: { reused: true } } });
  assert.deepEqual(await again([b, { ...c, brief: `${c.brief}\nBe brief.` }, d, flaky]), ["c", "d"]);
  assert.deepEqual(await again([b, c], { constraints: "No new packages." }), ["b", "c"]);
  assert.deepEqual(await again([b, c], {}, "--fresh"), ["b", "c"]);
  await w.json("apply", "last");
  assert.equal(w.read("a.txt"), "one\nb\nc\n");
});

for (const victims of ["alone", "with its tasks"]) {
  test(`killed ${victims}, it resumes with no repeat and no stray worktree`, async (w) => {
    const held = (id) =>
      task(id, `echo ${id} >> ${id}.txt; echo $$ > "$SCRATCH/${id}.pid"; ${HOLD}`, { needs: "b" });
    w.plan([...chain("b"), held("c"), held("d"), task("e", undefined, { needs: "c" })]);
    const { child, done } = w.open(["batch", FILE]);
    await Promise.all([w.pid("c"), w.pid("d")]);
    const tasks = w.runs().map(({ record }) => record).filter(({ partOf, status }) =>
      partOf && status === "running"
    );
    const pids = [child.pid, ...victims === "alone" ? [] : tasks.map(({ pid }) => pid)];
    for (const signal of ["SIGSTOP", "SIGKILL"] as const) for (const pid of pids) Deno.kill(pid, signal);
    await done;
    assert.match((await w.text("status", "last")).stdout, /^lost.*Running the file again/s);
    w.takeStarted();
    const resumed = w.batch();
    await w.hasStarted("c", "d");
    w.release();
    const run = await resumed;
    assert.deepEqual([run.code, w.takeStarted().sort()], [0, ["c", "d", "e"]]);
    w.assertNoWorktree();
    await w.json("apply", run.id);
    assert.deepEqual([w.read("a.txt"), w.read("c.txt")], ["one\nb\n", "c\n"]);
  });
}

test("killed during its final check, it only checks again", async (w) => {
  w.plan(chain("b"), { verify: `: > ${w.root}/checking; ${HOLD}` });
  const { child, done } = w.open(["batch", FILE, "--verify-unsandboxed"]);
  await until("the check runs", () => exists(join(w.root, "checking")));
  child.kill("SIGKILL");
  await done;
  w.release();
  const run = await w.batch("--verify-unsandboxed");
  assert.deepEqual([run.code, run.checks.length, w.takeStarted()], [0, 1, ["b"]]);
  w.assertNoWorktree();
});

test("of two starts at once, one does the work", async (w) => {
  w.plan([task("b", HOLD)]);
  const both = [w.text("batch", FILE), w.text("batch", FILE)];
  assert.match((await Promise.race(both)).stderr, /is running this file/);
  w.release();
  await Promise.all(both);
  assert.deepEqual(w.takeStarted(), ["b"]);
});

for (const cleaned of [false, true]) {
  test(`applied work is neither done nor applied twice${cleaned ? ", even once cleaned" : ""}`, async (w) => {
    w.plan(chain("b", "c"));
    await w.json("apply", (await w.batch()).id);
    w.sh("git commit -qam work");
    if (cleaned) assert.deepEqual((await w.json("clean")).kept, []);
    assertSubset(await w.batch(), { code: 0, changes: [], warnings: { 0: /^b, c: Applied earlier/ } });
    w.plan(chain("b", "c", "d"));
    await w.json("apply", (await w.batch()).id);
    await w.json("undo", "last");
    await w.json("apply", (await w.batch()).id);
    assert.deepEqual([w.takeStarted(), w.read("a.txt")], [["b", "c", "d"], "one\nb\nc\nd\n"]);
  });
}

test("work that was undone, or reverted with git, is offered again", async (w) => {
  w.plan([...chain("b", "c"), task("new")]);
  for (
    const takeOut of [() => w.json("undo", "last"), () => w.sh("git restore . && git clean -fq"), () => {}]
  ) {
    await w.json("apply", (await w.batch()).id);
    assert.deepEqual([w.read("a.txt"), w.read("new.txt")], ["one\nb\nc\n", "new\n"]);
    await takeOut();
  }
  assert.equal(w.takeStarted().length, 3);
});

test("a task that the user's later edit conflicts with is named", async (w) => {
  w.plan(chain("b"));
  await w.batch();
  w.write("a.txt", "one\nmine\n");
  assertSubset(await w.batch(), { code: 1, error: { message: /task b conflicts.*a\.txt.*--fresh/ } });
  assert.deepEqual(paths(await w.batch("--fresh")), ["a.txt"]);
});

test("clean and age spare unapplied tasks; a discarded one is done again", async (w) => {
  w.plan(chain("b", "c"));
  const first = await w.batch();
  await w.json("clean");
  for (const { dir, record } of w.runs()) {
    Deno.writeTextFileSync(
      join(dir, "run.json"),
      JSON.stringify({ ...record, finishedAt: "2020-01-01T00:00:00Z" }),
    );
  }
  Deno.removeSync(join(w.store, "swept"));
  await w.json("run", "Start a sweep.");
  w.takeStarted();
  assert.deepEqual([paths(await w.batch()), w.takeStarted()], [["a.txt"], []]);
  await w.json("clean", first.tasks[1].runId, "--discard");
  await w.json("apply", (await w.batch()).id);
  assert.deepEqual([w.takeStarted(), w.read("a.txt")], [["c"], "one\nb\nc\n"]);
});

test("discarding a batch discards its tasks", async (w) => {
  w.plan(chain("b", "c"));
  await w.batch();
  await w.json("clean", "last", "--discard");
  assert.deepEqual((await w.json("clean")).kept, []);
  await w.batch();
  assert.deepEqual(w.takeStarted(), ["b", "c", "b", "c"]);
});

for (const edit of ["sed -i s/1/mine/ a.txt", "echo mine >> a.txt", "sed -i s/4/mine/ a.txt"]) {
  test(`reverted work is offered again after: ${edit}`, async (w) => {
    w.sh("seq 9 > a.txt; git commit -qam lines");
    w.plan([task("b", "sed -i s/5/five/ a.txt")]);
    await w.json("apply", (await w.batch()).id);
    w.sh(edit);
    assertSubset(await w.batch(), { changes: [], warnings: { 0: /Applied earlier/ } });
    w.sh(`git restore .; ${edit}`);
    const again = await w.batch();
    if (edit.includes("4")) return assert.equal(again.error.kind, "conflict");
    await w.json("apply", again.id);
    assert.match(w.read("a.txt"), /mine.*five|five.*mine/s);
  });
}

test("an answer is given again once the checkout has changed, unless finished work builds on it", async (w) => {
  w.plan([
    task("plan", ":", { readOnly: true }),
    task("work", undefined, { needs: "plan" }),
    task("read", ":", { readOnly: true }),
    task("idle", ":"),
  ]);
  const again = async (change) => {
    w.sh(change);
    assert.equal((await w.batch()).code, 0);
    return w.takeStarted().sort();
  };
  assert.equal((await again(":")).length, 4);
  assert.deepEqual(await again(":"), []);
  assert.deepEqual(await again("echo two >> a.txt"), ["idle", "read"]);
  assert.deepEqual(await again("git commit -qam two"), ["idle", "read"]);
});

test("a file reaches only the hosts that the user has allowed", async (w) => {
  w.plan([task("b", undefined, { allowNet: "api.example.com" })]);
  await w.refuses(
    ["batch", FILE],
    /tasks\[0\]: a file cannot open the network: pass --allow-net api\.example\.com/,
  );
  w.plan([task("b")], { defaults: { allowNet: "api.example.com", setup: ":" } });
  await w.refuses(["batch", FILE, "--allow-net", "example.org"], /defaults: .*--allow-net api\.example\.com/);
  assert.deepEqual(w.takeStarted(), []);
  assert.equal((await w.batch("--allow-net", "*.example.com")).code, 0);
});
