// What the worker and the caller learn from checks, and `delegate verify`.
import assert from "node:assert/strict";
import { join } from "node:path";
import { readText, until } from "../support/scratch.ts";
import { testsOf } from "./view_world.ts";

const test = testsOf("checks");
const JEST = join(import.meta.dirname!, "../fixtures/runners/jest.txt");
const EDIT = "echo two >> a.txt";

test("the worker is told the commands", async (w) => {
  await w.work(EDIT, "--verify", "grep -q two a.txt", "--verify", "test -s a.txt");
  assert.match(w.called!.stdin, /grep -q two a\.txt[^]*test -s a\.txt/);
});

test("a failure before a coverage table reaches the worker and the caller, and the whole log is kept", async (w) => {
  w.commit({ "jest.txt": readText(JEST) });
  const run = await w.work(EDIT, "--verify", "cat jest.txt; false", "--rounds", "2");
  assert.deepEqual([run.code, run.attempts.length], [1, 2]);
  assert.match(w.called!.stdin, /rounds half a cent up[^]*4041/);
  const { stdout } = await w.text("status", run.id);
  assert.match(stdout, /rounds half a cent up[^]*4041/);
  assert.ok(stdout.includes(run.checks[0].log));
  assert.equal(readText(run.checks[0].log), readText(JEST));
});

test("a missing program costs no round", async (w) => {
  const run = await w.work(EDIT, "--verify", "no-such-runner --all", "--rounds", "3");
  assert.deepEqual([run.status, run.attempts.length], ["failed", 1]);
  assert.match(run.warnings.join(), /needs no-such-runner, which is not installed/);
});

test("a check has CI set; one that watches is shown by status, and stopped with no further round", async (w) => {
  assert.equal((await w.work(EDIT, "--verify", 'test "$CI" = 1')).status, "completed");
  const done = w.work(
    EDIT,
    "--verify",
    "echo Watching files; sleep 600",
    "--stall-timeout",
    "4s",
    "--rounds",
    "2",
  );
  await until(
    "status shows the check",
    async () => /waiting for: \$ echo.*: Watching files/.test((await w.text("status", "last")).stdout),
  );
  const run = await done;
  assert.deepEqual([run.error.kind, run.attempts.length], ["stalled", 1]);
  assert.match(run.error.message, /watch mode/);
});

test("a writing run with no check says so, and one that changed nothing does not", async (w) => {
  for (const [script, isSaid] of [[EDIT, true], ["", false]]) {
    const { id } = await w.work(script);
    assert.equal(/^not checked: .*delegate init/m.test((await w.text("status", id)).stdout), isSaid);
  }
});

test("verify checks again with no worker, and updates the run either way", async (w) => {
  const { id, status } = await w.work(EDIT, "--verify", "test -e b.txt");
  assert.equal(status, "failed");
  w.does("exit 9");
  w.write("b.txt", "");
  assert.deepEqual([(await w.ok("verify", id)).status, w.byId(id).error], ["completed", null]);
  const failed = await w.text("verify", id, "--verify", "echo junk > c.txt; false");
  assert.deepEqual([failed.code, w.byId(id).error.kind, w.byId(id).attempts.length], [1, "checks_failed", 1]);
  assert.equal(w.sh("git status --short"), " M a.txt\n?? b.txt\n");
});

test("verify refuses a run whose work is gone, and one that has no check", async (w) => {
  const { id } = await w.work(EDIT);
  await w.refuses(["verify", id], /has no checks/);
  w.sh("git restore .");
  await w.refuses(["verify", id, "--verify", "true"], /not in the checkout/);
  assert.deepEqual(w.byId(id).checks, []);
});

test("verify judges a worktree's work, and leaves it to be applied", async (w) => {
  const { id } = await w.work(EDIT, "--worktree", "--verify", "false");
  assert.equal((await w.ok("verify", id, "--verify", "grep two a.txt")).status, "completed");
  assert.equal(w.read("a.txt"), "one\n");
  await w.ok("apply", id);
  assert.equal(w.read("a.txt"), "one\ntwo\n");
});

test("a pass does not complete a run whose worker failed", async (w) => {
  const { id } = await w.work(`${EDIT}; exit 1`);
  const { code } = await w.text("verify", id, "--verify", "true");
  assert.deepEqual([code, w.byId(id).status, w.byId(id).checks[0].exitCode], [1, "failed", 0]);
});
