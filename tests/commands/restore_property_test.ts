import assert from "node:assert/strict";
import * as fc from "fast-check";
import { play, steps, tree } from "../workspace/random_tree.ts";
import { RestoreWorld } from "./restore_world.ts";

const autocrlf = fc.constantFrom("false", "true", "input");
const options = { seed: 5, numRuns: Number(Deno.env.get("PROPERTY_RUNS") ?? 8), endOnFailure: true };

for (const flags of [[], ["--worktree"], ["--in-place"], ["--worktree", "--in-place"]]) {
  Deno.test(`run ${flags}: undo restores a dirty tree byte for byte, and apply the worker's`, async () => {
    const property = fc.asyncProperty(autocrlf, steps, steps, steps, async (crlf, history, dirt, work) => {
      await using w = new RestoreWorld();
      w.sh(`git config core.autocrlf ${crlf}`);
      play(w, [...history, { action: "commit" }, ...dirt]);
      const before = tree(w.repo);
      const { cwd, sh, end } = await w.hold(...flags);
      assert.deepEqual(tree(cwd), before);
      play({ repo: cwd, sh }, work);
      const after = tree(cwd);
      const { id } = await end();
      const git = w.gitState();
      if (flags.includes("--worktree")) {
        assert.deepEqual(tree(w.repo), before);
        await w.ok("apply", id);
        assert.deepEqual([tree(w.repo), w.worktrees()], [after, []]);
      }
      await w.ok("undo", id);
      assert.deepEqual(tree(w.repo), before);
      await w.ok("apply", id);
      assert.deepEqual([tree(w.repo), w.gitState()], [after, git]);
    });
    await fc.assert(property, options);
  });
}

Deno.test("in place: undo restores ignored files too, whatever the worker does to the rules", async () => {
  const rules = fc.subarray(["d", "d/e", "d.x", "s p", "日本/", "-x", "*b", "a.txt", ".gitignore"]);
  const property = fc.asyncProperty(
    rules,
    rules,
    steps,
    steps,
    steps,
    async (old, now, history, dirt, work) => {
      await using w = new RestoreWorld();
      play(w, [...history, { action: "commit" }]);
      w.write(".gitignore", old.join("\n"));
      play(w, dirt);
      const before = tree(w.repo);
      const { end } = await w.hold("--in-place");
      if (now.length % 2) w.write(".gitignore", now.join("\n"));
      play(w, work);
      const after = tree(w.repo);
      const { id } = await end();
      await w.ok("undo", id);
      assert.deepEqual(tree(w.repo), before);
      await w.ok("apply", id);
      assert.deepEqual(tree(w.repo), after);
    },
  );
  await fc.assert(property, options);
});
