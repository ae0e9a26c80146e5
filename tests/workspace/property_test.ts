import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Scratch } from "../support/scratch.ts";
import { observe, porcelain, stored } from "./observe.ts";
import { play, steps, tree } from "./random_tree.ts";

Deno.test("changes equal a byte comparison, the snapshot holds the bytes, and the patch applies", async () => {
  const property = fc.asyncProperty(steps, steps, steps, async (history, dirt, work) => {
    await using world = new Scratch();
    play(world, [...history, { action: "commit" }, ...dirt]);
    world.sh("cp -a . ../copy; rm -rf ../copy/.git; find ../copy -mindepth 1 -type d -empty -delete");
    const before = tree(world.repo);
    const result = await observe(world, () => play(world, work));
    const after = tree(world.repo);
    const differing = [...new Set([...before.keys(), ...after.keys()])]
      .filter((name) => JSON.stringify(before.get(name)) !== JSON.stringify(after.get(name)));
    assert.deepEqual(
      result.changes.flatMap(({ kind, path, from }) =>
        from ? [`deleted ${from}`, `added ${path}`] : `${kind} ${path}`
      )
        .sort(),
      differing.map((name) =>
        `${!before.has(name) ? "added" : after.has(name) ? "modified" : "deleted"} ${name}`
      )
        .sort(),
    );
    assert.deepEqual(result.statusLines, porcelain(world));
    for (const name of differing) {
      for (const [side, files] of Object.entries({ before, after })) {
        const { kind, bytes = null } = files.get(name) ?? {};
        const raw = kind === "link" ? String.fromCharCode(...new TextEncoder().encode(bytes)) : bytes;
        assert.equal(stored(result, name, side), raw);
      }
    }
    if (differing.length) world.sh("git apply ../run/changes.patch", `${world.root}/copy`);
    assert.deepEqual(tree(`${world.root}/copy`), after);
  });
  await fc.assert(property, {
    seed: 20,
    numRuns: Number(Deno.env.get("PROPERTY_RUNS") ?? 40),
    endOnFailure: true,
  });
});
