import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { exists, readJson } from "../support/scratch.ts";
import { test } from "./restore_world.ts";

const names = ({ dir }) => [...Deno.readDirSync(dir)].map(({ name }) => name).sort();

test("clean frees finished runs, and spares live ones, strangers and unapplied work", async (w) => {
  const done = await w.work("yes | head -c 100000 > big");
  const undone = await w.work("echo undone > undone");
  await w.ok("undo", "last");
  const waiting = await w.work("echo waiting > waiting", "--worktree");
  const live = await w.hold("--worktree");
  const strangers = [join(dirname(done.dir), "00000000000000"), join(w.store, "worktrees/mine")];
  for (const dir of strangers) w.sh(`mkdir ${dir}; touch ${dir}/events.jsonl`);
  const size = () =>
    Number(
      w.sh(
        `find ${w.store}/runs -type f ! -path '*/${
          w.runs().find(({ record }) => record.status === "running")!.record.id
        }/*' -exec cat {} + | wc -c`,
      ),
    );
  const before = size();
  const { freedBytes, kept } = await w.ok("clean");
  assert.equal(freedBytes, before - size());
  assert.ok(freedBytes > 200_000);
  assert.equal(kept.length, 3);
  assert.deepEqual(names(done), ["lock", "run.json"]);
  assert.ok([live.cwd, ...strangers.map((dir) => `${dir}/events.jsonl`)].every(exists));
  assert.match((await w.run("delegate", ["clean"])).stdout, /^Freed 0 bytes from 0 runs/);
  await w.refuses(["clean", "last", "--discard"], /still running/);
  await live.end();
  for (const command of ["undo", "diff"]) await w.refuses([command, done.id], /no longer kept/);
  for (const { id } of [undone, waiting]) await w.ok("apply", id);
  assert.equal(w.sh("cat undone waiting"), "undone\nwaiting\n");
  assert.equal((await w.ok("status")).length, 4);
});

test("--discard throws away the named run's work, and no other's", async (w) => {
  const other = await w.work("echo 1 > other", "--worktree");
  const first = await w.work("echo 1 > new; mkdir ro; touch ro/f; chmod 555 ro", "--worktree");
  const second = await w.followUp("echo 2 > new");
  w.dropRoot();
  await w.refuses(["clean", "--discard"], /needs the runs/);
  await w.ok("clean", first.id, "--discard");
  assert.ok(exists(second.worktree));
  await w.ok("clean", second.id, "--discard");
  assert.deepEqual([w.worktrees(), exists(second.worktree)], [[other.worktree], false]);
  await w.refuses(["apply", second.id], /no longer kept/);
});

test("clean keeps to this repository unless given --all", async (w) => {
  const run = await w.work("echo two > a.txt");
  await w.run("delegate", ["clean"], { cwd: w.home });
  assert.ok(names(run).includes("snapshot"));
  await w.run("delegate", ["clean", "--all"], { cwd: w.home });
  assert.deepEqual(names(run), ["lock", "run.json"]);
});

test("age takes the snapshots of applied runs only", async (w) => {
  const runs = [
    await w.work("echo 1 > a"),
    await w.work("echo 1 > b", "--worktree"),
    await w.work("echo 1 > c"),
  ];
  await w.ok("undo", "last");
  for (const file of runs.map(({ dir }) => join(dir, "run.json"))) {
    Deno.writeTextFileSync(file, JSON.stringify({ ...readJson(file), finishedAt: "2001-01-01T00:00:00Z" }));
  }
  w.sh(`rm ${w.store}/swept`);
  await w.work("");
  assert.deepEqual(runs.map((run) => names(run).includes("snapshot")), [false, true, true]);
  assert.ok(!runs.some((run) => names(run).includes("events.jsonl")));
});
