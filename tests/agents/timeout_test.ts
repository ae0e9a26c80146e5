import assert from "node:assert/strict";
import { join } from "node:path";
import { exists, until } from "../support/scratch.ts";
import { entrances, World } from "./world.ts";

async function timesOut(entrance, started) {
  await using world = new World(entrance);
  // In a sandbox a child's id is not the machine's, so it is known by a lock.
  const [note, lock] = ["began", "lock"].map((name) => join(world.root, name));
  const child = `open L, ">", "${lock}"; flock L, 2; open N, ">", "${note}"; sleep 600`;
  world.does(`echo half > b.txt; perl -e '${child}' & wait`);
  let run;
  // On a busy machine the time can be up before the worker has begun.
  for (let seconds = 1; !exists(note) && seconds <= 16; seconds *= 4) {
    world.sh("rm -f b.txt");
    run = undefined;
    const sent = world.send([...world.writing, "--timeout", `${seconds}s`]).then((end) => run = end);
    await Promise.all([sent, until("the worker has begun", () => exists(note) || run).then(started)]);
  }
  assert.deepEqual([run.result?.status, run.error?.kind], ["timeout", "timeout"], run.said);
  assert.equal(run.code, entrance.door === "run" ? 124 : 143);
  assert.deepEqual(run.result.changes, [{ path: "b.txt", kind: "added" }]);
  using held = Deno.openSync(lock);
  assert.ok(held.tryLockSync(true), "the child still runs");
}

Deno.test("every agent is stopped at its timeout, with its children, and its work is listed", async (t) => {
  const ends: Promise<unknown>[] = [];
  // They start in turn, and wait together.
  for (const entrance of entrances) {
    const { promise, resolve } = Promise.withResolvers<void>();
    ends.push(timesOut(entrance, resolve).catch((error) => error).finally(resolve));
    await promise;
  }
  for (const [at, error] of (await Promise.all(ends)).entries()) {
    await t.step(`${entrances[at].key}, by ${entrances[at].door}`, () => assert.ifError(error));
  }
});
