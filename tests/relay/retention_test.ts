// What the store drops as it ages or grows, and what it never touches.
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { exists } from "../support/scratch.ts";
import { notePid, test } from "./world.ts";

/** Makes a stored run look `days` old, with a stream of `size` that takes no room on disk. */
function age(w, { dir, record }, days, size = "1K") {
  const time = new Date(Date.now() - days * 86_400_000).toISOString();
  const aged = { ...record, startedAt: time, finishedAt: record.finishedAt && time };
  Deno.writeTextFileSync(join(dir, "run.json"), JSON.stringify(aged));
  w.sh(`rm -f events.jsonl; truncate -s ${size} events.jsonl`, dir);
}

/** The store is swept once a day. */
function runNextDay(w) {
  w.sh(`touch -d '2 days ago' ${w.store}/swept`);
  w.succeeds();
  return w.relay([], { out: null });
}

const hasStream = ({ dir }) => exists(join(dir, "events.jsonl"));

test("streams go after 30 days; records, patches, live runs and strangers stay", "codex", async (w) => {
  w.succeeds("echo more >> a.txt");
  const ended = await w.relay([], { out: null });
  const [old, recent] = [w.stored(ended), w.stored(await w.relay([], { out: null }))];
  w.succeeds(`${notePid("live")}; until [ -e ../go ]; do sleep 0.02; done`);
  const { done } = w.launch();
  await w.pid("live");
  const live = w.runs().find(({ record }) => record.status === "running");
  const stranger = { dir: join(dirname(old.dir), "00000000000000") };
  w.sh(`mkdir ${stranger.dir}; touch -d 2001-01-01 ${stranger.dir}/events.jsonl ${stranger.dir}`);
  age(w, old, 31);
  age(w, recent, 29);
  age(w, live, 31);
  await runNextDay(w);
  assert.deepEqual([old, recent, live, stranger].map(hasStream), [false, true, true, true]);
  assert.ok(w.stored(ended) && exists(ended.result.patchPath) && exists(ended.result.eventsPath));
  w.write("../go", "");
  assert.equal((await done).code, 0);
});

test("beyond 2 GB the oldest streams go first", "codex", async (w) => {
  const runs = [w.stored(await w.relay()), w.stored(await w.relay()), w.stored(await w.relay())];
  runs.forEach((run, at) => age(w, run, 3 - at, "900M"));
  await runNextDay(w);
  assert.deepEqual(runs.map(hasStream), [false, true, true]);
});
