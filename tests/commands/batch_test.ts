import assert from "node:assert/strict";
import { join } from "node:path";
import { PaneWorld } from "../panes/world.ts";
import { assertSubset, reports } from "../protocol/world.ts";
import { needs } from "../support/programs.ts";
import { executables, exists, isAlive } from "../support/scratch.ts";
import { FILE, HOLD, LIMITED, obedientWorker, paths, statuses, task, test } from "./batch_world.ts";

test("a diamond of needs is combined, checked, applied and undone as one run", async (w) => {
  w.write("mine.txt", "unsaved\n");
  w.plan([
    task("d", "cat b.txt c.txt mine.txt > d.txt; echo d >> a.txt", { needs: ["b", "c"] }),
    task("a", "echo a >> a.txt"),
    task("b", "cp a.txt b.txt", { needs: "a", agent: "codex" }),
    task("c", "ls > c.txt", { needs: ["a"] }),
  ], { constraints: "Keep the API.", verify: "test -f d.txt && grep -x d a.txt" });
  const run = await w.batch();
  assertSubset(run, { code: 0, status: "completed", error: null, applied: false, worktree: null });
  assertSubset(run.usage, { inputTokens: 1200, outputTokens: 240, costUsd: 1.5 });
  assert.deepEqual(run.checks.map(({ exitCode }) => exitCode), [0]);
  assert.deepEqual(paths(run), ["a.txt", "b.txt", "c.txt", "d.txt"]);
  assert.deepEqual(run.tasks.map(({ agent }) => agent), ["claude", "codex", "claude", "claude"]);
  assert.match(w.read("../d.prompt"), /Do d\..*Keep the API\..*- b: Renamed it\.\n- c: Renamed it\./s);
  assert.match(w.read("../a.prompt"), /Keep the API\./);
  assert.equal(w.sh("git status --short"), "?? mine.txt\n");
  w.assertNoWorktree();

  assert.deepEqual((await w.json("status")).map(({ id }) => id), [run.id]);
  assert.match(
    (await w.text("status", "last")).stdout,
    /^completed .*\$1\.50.*^tasks: 4 completed.*^check passed.*^not in the checkout/ms,
  );
  assert.match((await w.text("show", run.id, "b")).stdout, /completed, as run \w{14}.*Renamed it/s);
  assert.match((await w.text("logs", run.tasks[0].runId)).stdout, /-- completed: Renamed it/);
  assert.match(
    (await w.text("logs", run.id)).stdout,
    /^completed a \(\w{14}\).*^completed d.*^-- completed/ms,
  );
  for (const id of [run.id, run.tasks[0].runId]) await w.refuses(["followup", id, "x"], /edit the task/);
  await w.refuses(["undo", run.id], /not in the checkout/);
  await w.json("apply", "last");
  assert.equal(w.read("a.txt"), "one\na\nd\n");
  assert.equal(w.read("d.txt"), "one\na\na.txt\nc.txt\nmine.txt\nunsaved\n");
  await w.json("undo", "last");
  assert.equal(w.sh("git status --short"), "?? mine.txt\n");
});

test("a failed task skips only those that need it, and its edits are left out", async (w) => {
  w.plan([
    task("a", "echo half > half.txt; exit 1"),
    task("b", undefined, { needs: "a" }),
    task("c", undefined, { needs: "b" }),
    task("d"),
    task("e", undefined, { verify: "false" }),
    task("f", `${reports("claude", "# Summary\nWhich one?", "needs_input")}; exit`),
  ], { verify: "false" });
  const run = await w.batch();
  assertSubset(run, { code: 1, status: "failed", checks: [], error: { kind: "tasks_failed" } });
  assert.deepEqual(statuses(run), {
    ...{ a: "failed", b: "skipped", c: "skipped" },
    ...{ d: "completed", e: "failed", f: "needs_input" },
  });
  assert.deepEqual(paths(run), ["d.txt"]);
  assert.match((await w.text("status", run.id)).stdout, /^ {2}needs_input f \(\w{14}\): Which one\?/m);
  assert.match((await w.text("diff", run.tasks[0].runId)).stdout, /^\+half/m);
  w.assertNoWorktree();
});

test("the final check judges the combination, after the set-up", async (w) => {
  w.write(".gitignore", "deps\n");
  w.plan([task("b", "cp deps b.txt"), task("c")], {
    defaults: { setup: "echo installed > deps" },
    verify: ["grep installed deps b.txt", "! ls b.txt c.txt"],
  });
  const run = await w.batch();
  assertSubset(run, { code: 1, status: "failed", error: { kind: "checks_failed" } });
  assert.deepEqual([run.checks.map(({ exitCode }) => exitCode), paths(run)], [[0, 1], ["b.txt", "c.txt"]]);
  w.assertNoWorktree();
});

test("a file's set-up and checks stay in the sandbox unless the command line lifts it", async (w) => {
  const [setup, verify] = ["set-up", "check"].map((name) => `touch ${w.home}/${name} || true`);
  const written = () => ["set-up", "check"].map((name) => exists(join(w.home, name)));
  w.plan([task("b", undefined, { setup })], { verify });
  assert.deepEqual([(await w.batch()).code, written()], [0, [false, false]]);
  assert.deepEqual([(await w.batch("--fresh", "--verify-unsandboxed")).code, written()], [0, [true, true]]);
});

test("edits far apart in one file merge; a conflict names both tasks and the file", async (w) => {
  w.write("a.txt", "1\n2\n3\n4\n5\n6\n7\n");
  const edit = (id, from) => task(id, `sed s/${from}/${id}/ a.txt > new; mv new a.txt`);
  w.plan([edit("top", 1), edit("end", 7), task("other")]);
  assert.match((await w.json("diff", (await w.batch()).id)).patch, /^\+top$.*^\+end$/ms);
  w.plan([edit("top", 1), task("other"), edit("rival", 1), task("both", ":", { needs: ["top", "rival"] })]);
  const run = await w.batch();
  assertSubset(run, {
    code: 1,
    changes: [],
    error: { kind: "conflict", message: /tasks top and rival conflict in.*a\.txt/ },
  });
  w.assertNoWorktree();
  w.plan([edit("top", 1), { ...edit("rival", "top"), needs: "top" }]);
  assert.match((await w.json("diff", (await w.batch()).id)).patch, /^-1\n\+rival$/m);
});

test("work that cannot be copied fails the batch, and stays in the worktree that the error names", async (w) => {
  w.plan([task("big", "head -c 53000000 /dev/zero > big.bin")]);
  const { code, error } = await w.batch("--in-place");
  const [, worktree] = /^task big .*too large.*big\.bin.*take it from (.*)$/.exec(error.message)!;
  assert.deepEqual([code, Deno.statSync(join(worktree, "big.bin")).size], [1, 53_000_000]);
});

test("a reading task sees the work that it needs", async (w) => {
  w.plan([
    task("b"),
    task("look", "test ! -e b.txt || exit 1", { readOnly: true }),
    task("review", 'cp b.txt "$SCRATCH/seen"', { type: "review", needs: "b" }),
  ]);
  const run = await w.batch();
  assert.deepEqual([run.code, paths(run), w.read("../seen")], [0, ["b.txt"], "b\n"]);
  w.assertNoWorktree();
});

test("--detach, --jobs, status, cancel and wait", async (w) => {
  const held = (id) => task(id, `echo $$ > "$SCRATCH/${id}.pid"; ${HOLD}`);
  w.plan([task("a1"), held("b"), held("c"), task("d")]);
  const { id, code } = await w.batch("--detach", "--jobs", "2");
  assert.equal(code, 0);
  const pids = [await w.pid("b"), await w.pid("c")];
  await w.refuses(["batch", FILE], new RegExp(`batch ${id} is running this file`));
  assertSubset(await w.json("status", id), { status: "running", tasks: { 3: { status: "waiting" } } });
  const run = await w.json("cancel", id);
  assert.deepEqual(statuses(run), { a1: "completed", b: "cancelled", c: "cancelled", d: "skipped" });
  assert.deepEqual([paths(run), pids.filter(isAlive)], [["a1.txt"], []]);
  assertSubset(await w.json("wait", id), { code: 130, status: "cancelled" });
  w.assertNoWorktree();
  w.release();
  assertSubset(await w.json("wait", (await w.batch("--detach")).id), { code: 0, status: "completed" });
});

test("no task starts once the budget is spent", async (w) => {
  w.plan(["b", "c", "d", "e"].map((id) => task(id)));
  const run = await w.batch("--jobs", "1", "--max-budget-usd", "1");
  assertSubset(run, { code: 1, error: { kind: "budget" }, usage: { costUsd: 1 } });
  assert.deepEqual([w.takeStarted(), paths(run)], [["b", "c"], ["b.txt", "c.txt"]]);
  w.plan([task("f", undefined, { model: "codex:unheard-of" })]);
  assert.match((await w.batch("--max-budget-usd", "1")).warnings.join(), /budget did not count/);
});

test("a rate limit pauses that CLI only, and its task is tried again first", async (w) => {
  const once = `if [ ! -e "$SCRATCH/struck" ]; then : > "$SCRATCH/struck"; ${LIMITED}; fi`;
  w.plan([task("b", once), task("c"), task("other", undefined, { agent: "codex" })]);
  assert.equal((await w.batch("--jobs", "1")).code, 0);
  assert.deepEqual(w.takeStarted(), ["b", "other", "b", "c"]);
  const [first, second] = w.runs().map(({ record }) => record).filter(({ objective }) =>
    /^b:/.test(objective)
  )
    .sort((a, b) => a.id < b.id ? -1 : 1);
  assert.ok(Date.parse(second.startedAt) - Date.parse(first.finishedAt) >= 2000);
});

test("the shards' patches go through git apply, and add up to the whole", async (w) => {
  w.plan([
    task("b", "printf '\\0\\1' > b.bin; chmod +x a.txt"),
    task("c", "echo c > 'c d.txt'"),
    task("e", "mv b.bin e.bin", { needs: "b" }),
  ]);
  for (const [shard, ids] of [["1/3", ["b", "e"]], ["2/3", ["c"]], ["3/3", []]] as const) {
    const run = await w.batch("--shard", shard);
    assert.deepEqual([run.code, w.takeStarted()], [0, ids]);
    w.sh(`${join(executables, "delegate")} diff last > ../${shard[0]}.patch`);
  }
  w.sh("git apply --index ../1.patch ../2.patch");
  assert.equal(w.sh("git status --short"), 'M  a.txt\nA  "c d.txt"\nA  e.bin\n');
  assert.deepEqual([w.read("e.bin"), w.read("../3.patch")], ["\0\x01", ""]);
  for (const shard of ["0/2", "3/2", "2"]) await w.refuses(["batch", FILE, "--shard", shard], /--shard/);
});

needs(["tmux"])(
  "batch: an 80-column terminal shows a live row for each task, and then only the result",
  async () => {
    await using w = new PaneWorld();
    w.write("../bin/claude", obedientWorker("claude"), 0o755);
    const long = `${reports("claude", `# Summary\n${"長い要約 ".repeat(30)}`)}; exit`;
    const tasks = [task("first", long), task("second", HOLD), task("third", undefined, { needs: "second" })];
    w.write(FILE, JSON.stringify({ tasks }));
    const pane = w.open("bash");
    w.tmux("resize-window", "-t", pane, "-x", "80", "-y", "24");
    await w.shows(pane, /^\$/m);
    w.tmux(
      "send-keys",
      "-t",
      pane,
      `clear; ${join(executables, "delegate")} batch ${FILE}; echo exit=$?`,
      "Enter",
    );
    const rows = /^completed +first +長い.*…\nrunning +second +claude \S+\nwaiting +third *\n.* 1 waiting/m;
    await w.shows(pane, rows);
    const before = w.screen(pane);
    await w.shows(pane, { test: (screen) => screen !== before && rows.test(screen) });
    assert.equal(w.screen(pane).match(/first/g)!.length, 1);
    w.write("../open", "");
    await w.shows(pane, /^completed {2}\w{14}.*^tasks: 3 completed.*^exit=0/ms);
    assert.doesNotMatch(w.screen(pane), /running|waiting/);
  },
);

test("every task and the combination start from one base, whatever the user does meanwhile", async (w) => {
  w.sh("git checkout -qb other; echo other > a.txt; git commit -qam other; git checkout -q main");
  const look = "{ cat a.txt; git branch --show-current; git status -s a.txt; }";
  w.plan([
    task("first", HOLD),
    task("writer", `${look} > seen`, { needs: "first" }),
    task("reader", `[ "$(${look})" = "$(printf 'one\\nmain')" ] || exit 1`, {
      needs: "first",
      readOnly: true,
    }),
  ], { verify: "grep -x one a.txt && printf 'one\\nmain\\n' | cmp - seen" });
  const running = w.batch();
  await Promise.race([w.hasStarted("first"), running.then((run) => assert.fail(JSON.stringify(run)))]);
  w.sh("git checkout -q other");
  w.release();
  const run = await running;
  assert.deepEqual([run.status, paths(run)], ["completed", ["seen"]]);
  w.assertNoWorktree();
});

test("an unproven task makes the batch unproven, and stops no other", async (w) => {
  w.env.PYTHONPATH = w.repo;
  w.plan([task("b", undefined, { verify: "true" }), task("c", "cp b.txt c.txt", { needs: "b" })]);
  for (const started of [["b", "c"], []]) {
    const run = await w.batch("--in-place");
    assertSubset(run, { code: 6, status: "unproven", error: null });
    assert.deepEqual(
      [statuses(run), paths(run), w.takeStarted()],
      [{ b: "unproven", c: "completed" }, [
        "b.txt",
        "c.txt",
      ], started],
    );
    assert.match(run.warnings.join(), /b: .*PYTHONPATH leads into the checkout/);
  }
});
