import assert from "node:assert/strict";
import * as fc from "fast-check";
import { join } from "node:path";
import { play, steps, tree } from "../workspace/random_tree.ts";
import { test, ViewWorld } from "./view_world.ts";

const options = { seed: 13, numRuns: Number(Deno.env.get("PROPERTY_RUNS") ?? 25), endOnFailure: true };
const ignoreRules = fc.constantFrom("", "d.x\n", "d/\n", "e/\ns p\n");
const saves = steps.map((list) => list.slice(0, 3));

test("delivery and then undo leave exactly what the user did meanwhile", async () => {
  const property = fc.asyncProperty(
    ignoreRules,
    steps,
    steps,
    steps,
    saves,
    async (rules, history, dirt, work, saved) => {
      await using w = new ViewWorld();
      play(w, [...history, { action: "commit" }, ...dirt]);
      w.write(join(".git", "info", "exclude"), rules);
      const before = tree(w.repo);
      const { cwd, sh, end } = await w.hold();
      play({ repo: cwd, sh }, work);
      const worked = tree(cwd);
      assert.deepEqual(tree(w.repo), before);
      play(w, saved);
      const [users, git] = [tree(w.repo), w.gitState()];
      const run = await end();
      if (run.error) assert.equal(run.error.kind, "conflict", run.error.message);
      else {
        const delivered = tree(w.repo);
        const isHeld = (path) =>
          run.ignored.some((top) => !top.delivered && (path === top.path || path.startsWith(top.path)));
        for (const path of new Set([...before.keys(), ...worked.keys(), ...users.keys()])) {
          const [start, own, user] = [before, worked, users].map((files) => JSON.stringify(files.get(path)));
          if (own === start || isHeld(path)) assert.deepEqual(delivered.get(path), users.get(path), path);
          else if (user === start) assert.deepEqual(delivered.get(path), worked.get(path), path);
        }
        await w.ok("undo", run.id);
      }
      assert.deepEqual([tree(w.repo), w.gitState()], [users, git]);
    },
  );
  await fc.assert(property, options);
});
