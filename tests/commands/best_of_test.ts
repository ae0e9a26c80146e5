// `--best-of` and `--escalate`.
import assert from "node:assert/strict";
import { join } from "node:path";
import { opening, print } from "../relay/world.ts";
import { exists, until } from "../support/scratch.ts";
import { HOLD, paths, task, test } from "./batch_world.ts";

const CHECK = ["--verify", "sh check.sh"];
/** A brief whose worker runs the script for its model. */
const brief = (scripts) =>
  `Fix it.\n$ case "$*" in ${
    Object.entries(scripts).map(([model, script]) => `*"--model ${model}"*) ${script};;`).join(" ")
  } esac`;
const FIX = "echo fixed > a.txt";
const states = ({ candidates }) =>
  candidates.map(({ model, status, chosen }) => `${model} ${status}${chosen ? " *" : ""}`);

function setUp(w) {
  w.write("check.sh", "grep -q fixed a.txt\n");
  w.sh("git add .; git commit -qm check");
}

for (const flags of [[], ["--in-place"]]) {
  test(`best-of ${flags}: only the winner is delivered, and the others stay for diff and apply`, async (w) => {
    setUp(w);
    const scripts = { haiku: "echo b > b.txt", sonnet: `${FIX}; seq 9 >> a.txt`, opus: FIX };
    const run = await w.json("run", brief(scripts), "--best-of", "haiku,sonnet,opus", ...CHECK, ...flags);
    assert.deepEqual([run.code, run.model, paths(run), run.usage.costUsd], [0, "opus", ["a.txt"], 1.5]);
    assert.deepEqual(states(run), ["haiku failed", "sonnet completed", "opus completed *"]);
    assert.deepEqual([w.sh("git status --short"), w.read("a.txt")], [" M a.txt\n", "fixed\n"]);
    assert.match(
      (await w.text("status", "last")).stdout,
      /\$1\.50[^]*^\* \w+ {2}claude:opus +completed {2}2 lines$/m,
    );
    assert.deepEqual([(await w.json("status")).length, (await w.json("usage")).total.measuredUsd], [1, 1.5]);
    w.assertNoWorktree();
    assert.equal((await w.json("undo", run.id)).code, 0);
    assert.equal((await w.json("apply", run.candidates[0].runId)).code, 0);
    assert.equal(w.sh("git status --short"), "?? b.txt\n");
  });
}

test("best-of: a proven pass beats a smaller unproven one, and work beats none", async (w) => {
  setUp(w);
  const cheated = await w.json(
    "run",
    brief({ haiku: ": > check.sh", opus: `${FIX}; seq 9 > b.txt` }),
    "--best-of",
    "haiku,opus",
    ...CHECK,
  );
  assert.deepEqual(states(cheated), ["haiku unproven", "opus completed *"]);
  const idle = await w.json("run", brief({ opus: "seq 9 > c.txt" }), "--best-of", "haiku,opus", ...CHECK);
  assert.deepEqual(states(idle), ["haiku completed", "opus completed *"]);
});

test("best-of: if none passes, nothing is delivered, and no later check completes the run", async (w) => {
  setUp(w);
  const run = await w.json("run", "Fix it.\n$ echo wrong > a.txt", "--best-of", "2", ...CHECK);
  assert.deepEqual(
    [run.code, run.error.kind, run.changes, w.sh("git status --short")],
    [1, "checks_failed", [], ""],
  );
  await w.refuses(["verify", run.id, "--verify", "true"], /chose no attempt/);
});

test("best-of: it needs checks, a sane count and a writing run; a budget is shared", async (w) => {
  await w.refuses(["run", "x", "--best-of", "2"], /needs checks/);
  await w.refuses(["run", "x", "--escalate", "opus"], /needs checks/);
  await w.refuses(["run", "x", "--best-of", "2", "--read-only", ...CHECK], /writing run/);
  for (const count of ["0", "9", "2.5"]) {
    await w.refuses(["run", "x", "--best-of", count, ...CHECK], /from 1 to 8/);
  }
  await w.json(
    "run",
    'x\n$ echo "$*" >> $SCRATCH/args',
    "--best-of",
    "2",
    "--verify",
    "true",
    "--max-budget-usd",
    "3",
  );
  assert.equal(w.read("../args").match(/--max-budget-usd 1\.5 /g)!.length, 2);
});

test("best-of: the user's edit in the way delivers nothing; with --worktree a follow-up goes on from the winner", async (w) => {
  setUp(w);
  const held = w.json("run", `x\n$ ${FIX}; echo x >> $SCRATCH/started; ${HOLD}`, "--best-of", "2", ...CHECK);
  await w.hasStarted("x");
  w.write("a.txt", "mine\n");
  w.release();
  assert.deepEqual([(await held).error.kind, w.read("a.txt")], ["conflict", "mine\n"]);

  const { id } = await w.json(
    "run",
    brief({ opus: `${FIX}; ${print(opening("claude", "own-session"))}` }),
    "--best-of",
    "haiku,opus",
    "--worktree",
    ...CHECK,
  );
  const more = await w.json("followup", id, brief({ opus: "echo b > b.txt" }));
  assert.deepEqual(
    [more.code, more.candidates, paths(more), w.read("a.txt")],
    [0, undefined, ["a.txt", "b.txt"], "mine\n"],
  );
});

for (const how of ["cancel", "SIGKILL"]) {
  for (const flags of [[], ["--in-place"]]) {
    test(`best-of ${flags}: ${how} leaves no process and no copy`, async (w) => {
      const work = `x\n$ echo b > b.txt; echo \${0##*/} >> $SCRATCH/started; ${HOLD}`;
      const { child, done } = w.open([
        "run",
        work,
        "--best-of",
        "claude,codex",
        "--verify",
        "true",
        ...flags,
      ]);
      await w.hasStarted("claude", "codex");
      // The attempts hold their base, so that its removal waits even for one that a killed run never recorded.
      using base = Deno.openSync(w.sh(`echo ${w.store}/worktrees/*-base`).trim());
      assert.equal(base.tryLockSync(true), false);
      if (how === "cancel") await w.text("cancel", "last");
      else child.kill(how);
      await done;
      const copies = () => w.sh(`find ${w.root} -name a.txt -not -path '${w.repo}/*' 2>/dev/null || true`);
      await until("all is gone", () => !w.sh("ps -A -ww -o args=").includes(w.root) && !copies());
      assert.equal(exists(join(w.repo, "b.txt")), false);
    });
  }
}

test("escalate: the stronger worker gets the task, the work so far and the failure", async (w) => {
  setUp(w);
  const work = brief({ haiku: "echo b >> b.txt", opus: `printf %s "$prompt" > $SCRATCH/prompt; ${FIX}` });
  const run = await w.json("run", work, "--model", "haiku", "--escalate", "opus", "--rounds", "2", ...CHECK);
  assert.deepEqual(
    [run.code, run.attempts.map(({ model }) => model), paths(run)],
    [0, ["haiku", "haiku", "opus"], ["a.txt", "b.txt"]],
  );
  assert.match(w.read("../prompt"), /Fix it[^]*added "b\.txt"[^]*<check exit="1">/);
  assert.equal((await w.json("followup", "last", "more")).model, "opus");
  assert.equal(
    (await w.json("run", work, "--model", "haiku", "--escalate", "opus", ...CHECK)).attempts.length,
    1,
  );
});

test("escalate: after a best-of that nobody won, it goes on from the closest attempt", async (w) => {
  setUp(w);
  const work = brief({ haiku: "seq 9 > big.txt", sonnet: "echo b > b.txt", opus: FIX });
  const run = await w.json("run", work, "--best-of", "haiku,sonnet", "--escalate", "opus", ...CHECK);
  assert.deepEqual(
    [states(run), paths(run)],
    [["haiku failed", "sonnet failed", "opus completed *"], ["a.txt", "b.txt"]],
  );
});

test("tasks and project defaults take bestOf and escalate", async (w) => {
  setUp(w);
  w.plan([
    { id: "one", brief: brief({ opus: FIX }), bestOf: ["haiku", "opus"], verify: "sh check.sh" },
    {
      id: "two",
      brief: brief({ opus: "cp a.txt b.txt" }),
      model: "haiku",
      escalate: "opus",
      verify: "grep fixed b.txt",
      needs: "one",
    },
    task("three", undefined, { bestOf: 2, verify: "true" }),
  ]);
  const batch = await w.batch();
  assert.deepEqual(
    [batch.code, paths(batch), batch.usage.costUsd, w.read("a.txt")],
    [0, ["a.txt", "b.txt", "three.txt"], 3, "one\n"],
  );
  w.assertNoWorktree();

  w.write(
    ".delegate/config.json",
    JSON.stringify({ defaults: { verify: "sh check.sh", bestOf: 2, escalate: "opus" } }),
  );
  await w.text("init", "--yes");
  assert.deepEqual(states(await w.json("run", brief({ opus: FIX }), "--model", "haiku")), [
    "haiku failed",
    "haiku failed",
    "opus completed *",
  ]);
  for (const flags of [["--best-of", "1"], ["--no-verify"], ["--read-only"]]) {
    const { code, candidates } = await w.json("run", "x", ...flags);
    assert.deepEqual([code, candidates], [0, undefined]);
  }
});
