// What `delegate run --verify` makes of its checks. verify_sandbox_test.ts has what a check may do.
import assert from "node:assert/strict";
import { join } from "node:path";
import { SESSION } from "../relay/world.ts";
import { CLAUDE_SANDBOX, needs } from "../support/programs.ts";
import { exists } from "../support/scratch.ts";
import { verifying, VerifyWorld } from "./verify_world.ts";

function test(name, body: (world: VerifyWorld) => Promise<void>) {
  needs(CLAUDE_SANDBOX)(`verify: ${name}`, async () => {
    await using world = new VerifyWorld();
    await body(world);
  });
}

test("a failed check fails the run, whatever the worker claims, and the others still run", async (world) => {
  const flags = verifying("echo one; echo two >&2; echo three; exit 3", "cat b.txt");
  const run = await world.delegate(flags);
  assert.deepEqual([run.code, run.status, run.error.kind, world.turns], [1, "failed", "checks_failed", 1]);
  assert.deepEqual(run.checks.map(({ log: _log, ...check }) => check), [
    { command: flags[1], exitCode: 3, output: "one\ntwo\nthree" },
    { command: flags[3], exitCode: 0, output: "new" },
  ]);
  const { stdout } = await world.launch(flags).done;
  assert.match(stdout, /^failed .*check failed \(exit 3\).*\n {2}three\ncheck passed: cat b.txt/s);
});

test("only the end of a long output is kept, and it cannot drive a terminal", async (world) => {
  const flags = verifying(String.raw`seq 2000000; printf '\033]0;title\007\377end'; false`);
  const [{ output }] = (await world.delegate(flags)).checks;
  assert.ok(output.length <= 4000);
  assert.match(output, /\n2000000\n.*\ufffdend$/);
  assert.doesNotMatch((await world.launch(flags).done).stdout, /[\x07\x1b]/);
});

test("a check runs in the worker's directory, with no input", async (world) => {
  const directory = join(world.write("it's a $dir/x", ""), "..");
  const run = await world.delegate(["--cd", directory, ...verifying("cat; pwd")]);
  assert.deepEqual([run.status, run.checks[0].output], ["completed", directory]);
});

test("a check that cannot start fails the run", async (world) => {
  world.write("sub/x", "");
  world.works("rm -r ../sub");
  const run = await world.delegate(["--cd", "sub", ...verifying("true")]);
  assert.deepEqual([run.status, run.checks[0].exitCode], ["failed", 126]);
  assert.deepEqual(run.changes, [{ path: "sub/x", kind: "deleted" }]);
});

test("a failure goes back to the same session, and the rounds end once it passes", async (world) => {
  world.works(["echo quince > b.txt", "echo right > b.txt"]);
  const run = await world.delegate(["--rounds", "5", ...verifying("cat b.txt; grep -q right b.txt")]);
  assert.deepEqual([run.code, run.status, run.error, world.turns], [0, "completed", null, 2]);
  assert.deepEqual(run.checks.map(({ exitCode }) => exitCode), [0]);
  const { argv, stdin } = world.call("claude")!;
  assert.equal(argv[argv.indexOf("--resume") + 1], SESSION);
  assert.match(stdin, /grep -q right b\.txt.*quince/s);
});

test("--rounds counts every turn of the worker", async (world) => {
  const run = await world.delegate(["--rounds", "3", ...verifying("false")]);
  assert.deepEqual([run.status, run.attempts.length, world.turns], ["failed", 3, 3]);
});

test("a worker that fails, or asks a question, is not checked", async (world) => {
  world.works("exit 1");
  const failed = await world.delegate(["--rounds", "2", ...verifying("touch ran")]);
  world.works(":", "needs_input");
  const asking = await world.delegate(["--rounds", "2", ...verifying("touch ran")]);
  assert.deepEqual([failed.status, asking.status, world.turns], ["failed", "needs_input", 2]);
  assert.ok(!exists(join(world.repo, "ran")));
});

test("what the checks write stays out of the changes, the diff and the undo", async (world) => {
  world.works(["echo new > b.txt", "echo new > c.txt"]);
  const check = "echo x >> coverage.txt; echo x >> a.txt; test -e c.txt";
  const run = await world.delegate(["--rounds", "2", ...verifying(check)]);
  assert.deepEqual(run.changes, [{ path: "b.txt", kind: "added" }, { path: "c.txt", kind: "added" }]);
  assert.match(run.warnings.join("\n"), /checks wrote.*a\.txt.*coverage\.txt/);
  assert.doesNotMatch((await world.run("delegate", ["diff", run.id])).stdout, /coverage|a\.txt/);
  assert.equal((await world.run("delegate", ["undo", run.id])).code, 0);
  assert.equal(world.sh("git status --porcelain"), " M a.txt\n?? coverage.txt\n");
});

test("a check's edit between two of the worker's, in one file, is part of the run", async (world) => {
  world.sh("seq 20 > a.txt; git commit -qam longer");
  world.works(["perl -pi -e 's/^1$/first/' a.txt", "perl -pi -e 's/^20$/second/' a.txt"]);
  const check = "perl -pi -e 's/^10$/checked/' a.txt; grep -q second a.txt";
  const run = await world.delegate(["--rounds", "2", ...verifying(check)]);
  const { stdout } = await world.run("delegate", ["diff", run.id]);
  assert.deepEqual(stdout.match(/^\+\w+/gm), ["+first", "+checked", "+second"]);
  assert.equal((await world.run("delegate", ["undo", run.id])).code, 0);
  assert.equal(world.sh("git status --porcelain"), "");
});

for (const flags of [[], ["--worktree"]]) {
  test(`a formatter's bytes are delivered and undone ${flags}`, async (world) => {
    world.works("echo two >> a.txt; echo new > b.txt");
    const run = await world.delegate([...flags, ...verifying("perl -pi -e '$_ = uc' a.txt b.txt")]);
    assert.match(run.warnings.join("\n"), /checks rewrote.*a\.txt.*b\.txt/);
    if (flags.length) assert.equal((await world.run("delegate", ["apply", run.id])).code, 0);
    assert.deepEqual([world.read("a.txt"), world.read("b.txt")], ["ONE\nTWO\n", "NEW\n"]);
    assert.equal((await world.run("delegate", ["undo", run.id])).code, 0);
    assert.equal(world.sh("git status --porcelain"), "");
  });
}

test("a check that reverts or deletes the worker's files does not lose its work", async (world) => {
  world.works("echo two >> a.txt; echo new > b.txt");
  const run = await world.delegate(verifying("echo one > a.txt; rm b.txt"));
  const { stdout } = await world.run("delegate", ["diff", run.id]);
  assert.deepEqual(stdout.match(/^\+\w+/gm), ["+two", "+new"]);
});

test("with no check, changed, deleted and renamed test files are pointed out, and new ones are not", async (world) => {
  const tests = ["tests/a.js", "src/b.test.ts", "c_test.go", "test_d.py"];
  for (const path of [...tests, "src/latest.ts"]) world.write(path, `${path}\n`);
  world.works(
    "echo >> tests/a.js; rm src/b.test.ts; mv c_test.go off.txt; echo >> test_d.py; echo >> src/latest.ts; echo > tests/new.js",
  );
  const { warnings } = await world.delegate([]);
  const warning = warnings.find((text) => text.startsWith("test files"));
  assert.deepEqual(warning.match(/(?<= ")[^"]+/g), tests.sort());
});

test("with no sandbox, or one that cannot start, the worker never starts", async (world) => {
  world.hide("bwrap", "sandbox-exec");
  const assertRefused = async (cause) => {
    const { code, stderr } = await world.launch(verifying("true")).done;
    assert.deepEqual([code, world.call("claude")], [2, undefined]);
    assert.match(stderr, cause);
    assert.match(stderr, /--verify-unsandboxed/);
  };
  await assertRefused(/none is installed/);
  for (const name of ["bwrap", "sandbox-exec"]) {
    world.write(
      `../bin/${name}`,
      "#!/bin/sh\necho 'No permissions to create a namespace' >&2; exit 1",
      0o755,
    );
  }
  await assertRefused(/cannot start \(No permissions to create a namespace\)/);
});

test("a sandbox whose trial hangs is given up, though its child keeps the output open", async (world) => {
  const hang = `#!/bin/sh\n(until [ -e "$SCRATCH/over" ] || [ ! -d "$SCRATCH" ]; do sleep 0.1; done) & wait`;
  for (const name of ["bwrap", "sandbox-exec"]) world.write(`../bin/${name}`, hang, 0o755);
  const { code, stderr } = await world.launch(verifying("true")).done;
  world.write("../over", "");
  assert.equal(code, 2);
  assert.match(stderr, /cannot start \(timed out\)/);
});

test("--verify-unsandboxed and --full-access need no sandbox, and leave no process", async (world) => {
  world.hide("bwrap", "sandbox-exec");
  world.dropRoot();
  for (const flag of ["--verify-unsandboxed", "--full-access"]) {
    const check = `sh -c 'sleep 300; :' "$SCRATCH" & touch ~/made${flag}`;
    assert.equal((await world.delegate([flag, ...verifying(check)])).status, "completed");
    assert.ok(exists(join(world.home, `made${flag}`)));
    assert.deepEqual(world.processes(), []);
  }
});
