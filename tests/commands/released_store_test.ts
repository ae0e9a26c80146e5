// A store that the first release wrote, by running that release, goes on under this one.
import assert from "node:assert/strict";
import { join } from "node:path";
import { assertSubset } from "../protocol/world.ts";
import { FILE, task, test } from "./batch_world.ts";

const FORMAT_1 = "cbd23c1";

/** Unpacks the release from the repository's history, and gives the way to run its entries. */
function release(w) {
  const [checkout, dir] = [join(import.meta.dirname!, "../.."), join(w.root, "release")];
  w.sh(
    `mkdir ${dir}; git -c safe.directory='*' -C ${checkout} archive ${FORMAT_1} src deno.json deno.lock package.json | tar -xC ${dir}`,
  );
  // Its packages are older than ours, and a scratch home cannot reach the registry.
  const fetched = new Deno.Command(Deno.execPath(), { args: ["install", "-q"], cwd: dir }).outputSync();
  assert.ok(fetched.success, new TextDecoder().decode(fetched.stderr));
  return async (entry, ...args: string[]) => {
    const run = await w.deno(["run", "-A", "-c", `${dir}/deno.json`, `${dir}/src/bin/${entry}.ts`, ...args]);
    assert.notEqual(run.stdout, "", run.stderr);
    return run.stdout;
  };
}

test("format 1: an unapplied worktree is followed up with its settings, and applied", async (w) => {
  const old = release(w);
  const flags = [
    "--worktree",
    "--type",
    "chore",
    "--model",
    "opus@high",
    "--max-turns",
    "7",
    "--timeout",
    "1h",
    "--verify",
    "test -e b.txt",
  ];
  const { id } = JSON.parse(await old("delegate", "run", "--json", "Do it.\n$ echo b > b.txt", ...flags));
  const next = await w.json("followup", id, 'More.\n$ echo "$@" > c.txt');
  assertSubset(next, {
    status: "completed",
    type: "chore",
    model: "opus@high",
    checks: { 0: { exitCode: 0 } },
  });
  await w.json("apply", next.id);
  assert.equal(w.read("b.txt"), "b\n");
  assert.match(w.read("c.txt"), /--resume \S+ --model opus --effort high --max-turns 7/);
  w.assertNoWorktree();
});

test("format 1: a relay's run is followed up", async (w) => {
  await release(w)(
    "relay",
    "--implementer",
    "codex",
    "--model",
    "o3",
    "--effort",
    "low",
    "--brief",
    w.write("../brief", "Do it."),
  );
  assert.equal((await w.json("followup", "last", 'More.\n$ echo "$@" > c.txt')).status, "completed");
  assert.match(w.read("c.txt"), /resume .*-m o3 -c model_reasoning_effort=low/);
});

test("format 1: a half-done batch does only what is left", async (w) => {
  const lanes = { cheap: { implementer: "claude", model: "haiku", effort: "low" } };
  w.write(
    "../home/.config/delegate-skills/config.json",
    JSON.stringify({ version: "delegate-fleet.v1", lanes }),
  );
  w.plan([
    task("b", undefined, { agent: "codex", type: "chore", verify: "true", setup: "true" }),
    task("c", undefined, { needs: "b", lane: "cheap" }),
    task("d", undefined, { model: "opus" }),
    task("flaky", 'test -e "$SCRATCH/open" || exit 1', { needs: "c" }),
  ], { constraints: "Be brief." });
  assert.match(await release(w)("delegate", "batch", FILE), /3 completed, 1 failed/);
  w.takeStarted();
  w.release();
  const run = await w.batch();
  assert.deepEqual([run.status, w.takeStarted(), run.changes.length], ["completed", ["flaky"], 3]);
});
