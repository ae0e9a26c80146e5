// One request, stored whole, and records that are checked when read.
import assert from "node:assert/strict";
import { join } from "node:path";
import { assertSubset } from "../protocol/world.ts";
import { readJson } from "../support/scratch.ts";
import { EDIT, test } from "./run_world.ts";

test("what --clean-env hid stays hidden in every follow-up", "codex", async (w) => {
  Object.assign(w.env, { HIDDEN: "x", KEPT: "y" });
  await w.relay(["--clean-env", "--keep-env", "KEPT", "--keep-env", "SCRATCH"]);
  for (
    const goOn of [
      () => w.json("followup", "last", "More."),
      () => w.relay(["--resume-last"]),
      () => w.json("followup", "last", "More."),
    ]
  ) {
    await goOn();
    assert.deepEqual(
      [w.called.argv.includes("resume"), w.called.env.HIDDEN, w.called.env.KEPT],
      [true, undefined, "y"],
    );
  }
});

test("a follow-up keeps a CLI's own options", "claude", async (w) => {
  await w.relay(["--autocompact", "400k", "--model", "a/b@c", "--effort", "high"]);
  await w.json("followup", "last", "More.");
  assert.match(w.called.argv.join(" "), /--resume \S+ --model a\/b@c --effort high --autocompact 400k/);
});

async function twoRuns(w, damage) {
  w.succeeds(EDIT);
  const [first, second] = [await w.json("run", "One."), await w.json("run", "Two.")];
  const path = join(second.dir, "run.json");
  Deno.writeTextFileSync(path, damage(readJson(path)));
  return { first, path };
}

const DAMAGES = {
  "lacks a field": ({ attempts: _, ...rest }) => JSON.stringify(rest),
  "is empty": () => "",
  "is of a later format": (record) => JSON.stringify({ ...record, version: 99 }),
};

for (const [name, damage] of Object.entries(DAMAGES)) {
  test(
    `a record that ${name} is named and passed over, and is never skipped as last`,
    "claude",
    async (w) => {
      const { first, path } = await twoRuns(w, damage);
      for (const command of ["status", "usage"]) {
        const { code, stdout, stderr } = await w.text(command);
        assert.deepEqual([code, stderr.includes(path)], [0, true], stderr);
        assert.match(stdout, command === "status" ? new RegExp(`^${first.id}`) : /^total +1 /m);
      }
      await w.refuses(["undo", "last"], /run\.json.*may be the last run/);
      assert.equal(w.read("a.txt"), "one\nmore\nmore\n");
      assertSubset(await w.json("status", first.id), { status: "completed" });
    },
  );
}
