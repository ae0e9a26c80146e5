import assert from "node:assert/strict";
import fc from "fast-check";
import { play, steps, tree } from "../workspace/random_tree.ts";
import { RestoreWorld } from "./restore_world.ts";

const autocrlf = fc.constantFrom("false", "true", "input");
const options = { seed: 5, numRuns: Number(Deno.env.get("PROPERTY_RUNS") ?? 15), endOnFailure: true };

for (const flags of [[], ["--worktree"]]) {
  Deno.test(`run ${flags}: undo restores a dirty tree byte for byte, and apply the worker's`, async () => {
    const property = fc.asyncProperty(autocrlf, steps, steps, steps, async (crlf, history, dirt, work) => {
      await using w = new RestoreWorld();
      w.sh(`git config core.autocrlf ${crlf}`);
      play(w, [...history, { action: "commit" }, ...dirt]);
      const before = tree(w.repo);
      const { cwd, end } = await w.hold(...flags);
      assert.deepEqual(tree(cwd), before);
      play({ repo: cwd, sh: (script) => w.sh(script, cwd) }, work);
      const after = tree(cwd);
      const { id } = await end();
      const git = w.gitState();
      if (flags.length) {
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
