// What a release stored must open in every later one. The fixture is never regenerated: a new format adds its own.
import assert from "node:assert/strict";
import { join } from "node:path";
import { keyFor } from "../../src/system/key.ts";
import { assertSubset } from "../protocol/world.ts";
import { test } from "./run_world.ts";

const FIXTURE = join(import.meta.dirname!, "../fixtures/store-v1");

Deno.test("a repository's runs stay under the same name", () => {
  assert.equal(keyFor("/home/me/my project"), "my_project-qyafn2x2e3be");
});

test("a run in format 1 is listed, shown, counted, applied and undone", "claude", async (w) => {
  const runs = join(w.store, "runs", keyFor(w.repo));
  w.sh(`mkdir -p ${runs}; cp -R ${FIXTURE}/. ${runs}
    sed -i.old 's|"/repo"|"${w.repo}"|' ${runs}/*/run.json ${runs}/*/snapshot/manifest.json`);
  assertSubset(await w.json("status", "last"), {
    status: "completed",
    summary: "ok",
    changes: [{ path: "a.txt", kind: "modified" }],
    applied: false,
  });
  assert.match((await w.text("show", "last")).stdout, /^# Summary\nok/);
  assert.match((await w.text("diff", "last")).stdout, /^\+two$/m);
  assert.equal((await w.json("usage")).total.measuredUsd, 0.01);
  await w.text("apply", "last");
  assert.equal(w.read("a.txt"), "one\ntwo\n");
  await w.text("undo", "last");
  assert.equal(w.read("a.txt"), "one\n");
});
