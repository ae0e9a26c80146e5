// What the relay says about the repository: touchedFiles, changes, the patch and the tripwire.
import assert from "node:assert/strict";
import { join } from "node:path";
import { assertFields, CLIS, test } from "./world.ts";

const byPath = (changes) => changes.toSorted((a, b) => a.path < b.path ? -1 : 1);

test("touchedFiles is git's status, and changes is only this run's work", CLIS, async (w) => {
  w.sh(
    "seq 50 > old; echo gone > gone; git add .; git commit -qm more; echo x > earlier; echo dirty >> a.txt",
  );
  w.succeeds(`echo more >> a.txt; git mv old new; rm gone; mkdir dir; echo 1 > dir/f
echo 2 > 'a "b".txt'; echo 3 > 語; echo 4 > 'x\ny'`);
  const { result } = await w.relay();
  assert.deepEqual(result.touchedFiles, w.sh("git status --porcelain").split("\n").slice(0, -1));
  assert.deepEqual(byPath(result.changes), [
    { path: 'a "b".txt', kind: "added" },
    { path: "a.txt", kind: "modified" },
    { path: "dir/f", kind: "added" },
    { path: "gone", kind: "deleted" },
    { path: "new", kind: "renamed", from: "old" },
    { path: "x\ny", kind: "added" },
    { path: "語", kind: "added" },
  ]);
  w.sh(`git apply --reverse ${result.patchPath}`);
  assert.deepEqual([w.sh("ls"), w.read("a.txt")], ["a.txt\nearlier\ngone\nold\n", "one\ndirty\n"]);
});

test("committed work is a change, and is reported", "codex", async (w) => {
  w.succeeds("echo two >> a.txt; git commit -qam work");
  const { result } = await w.relay();
  assertFields(result, { touchedFiles: [" M a.txt"], changes: [{ path: "a.txt", kind: "modified" }] });
  assert.match(result.warnings.join("\n"), /commit/i);
});

test("paths are relative to the root, in a repository with no commit too", "claude", async (w) => {
  w.sh("rm -rf .git; git init -q; mkdir sub");
  w.succeeds("echo x > new");
  assertFields((await w.relay(["--cd", "sub"])).result, {
    touchedFiles: ["?? a.txt", "?? sub/"],
    changes: [{ path: "sub/new", kind: "added" }],
  });
});

test("outside a repository, and with no view, nothing is claimed", CLIS, async (w) => {
  w.sh("rm -rf .git");
  w.hide("bwrap");
  const { stdout, result } = await w.relay(["--read-only"]);
  assertFields(result, {
    status: "completed",
    touchedFiles: null,
    changes: null,
    patchPath: null,
    readOnlyViolation: null,
  });
  assert.match(stdout, /^touched files: .*git/m);
  assert.match(stdout, /warning.*read-only/i);
});

test("an in-repo out-dir is touched, but is no change and no violation", CLIS, async (w) => {
  assertFields((await w.relay(["--read-only"], { out: join(w.repo, "run") })).result, {
    touchedFiles: ["?? run/"],
    changes: [],
    readOnlyViolation: false,
  });
});

test("work committed in a submodule is named by its plain path", "claude", async (w) => {
  w.sh(
    "git clone -q . ../lib; git -c protocol.file.allow=always submodule -q add ../lib; git commit -qm lib",
  );
  w.succeeds("(cd lib; echo two >> a.txt; git commit -qam two)");
  assert.deepEqual((await w.relay()).result.changes, [{ path: "lib/a.txt", kind: "modified" }]);
});

test("a result is written even after the worker removes the repository", CLIS, async (w) => {
  w.hide("bwrap");
  w.succeeds(`rm -rf ${w.repo}`);
  assertFields((await w.relay()).result, { status: "completed", touchedFiles: null, changes: null });
});

test("the worker cannot push to the repository's remote", CLIS, async (w) => {
  w.sh("git init -q --bare ../remote; git remote add origin ../remote");
  w.succeeds("git push -q origin main; echo $? > ../pushed");
  await w.relay(w.cli === "codex" ? ["--clean-env"] : []);
  assert.notEqual(w.read("../pushed"), "0\n");
  assert.equal(w.sh("git ls-remote origin"), "");
});

// The state before, what the worker does, and the verdict.
const TRIPWIRE: [string, string, boolean | null][] = [
  ["echo x >> a.txt; echo y > new", "touch a.txt; git status >&2", false],
  ["", "echo x >> a.txt; git checkout -q a.txt", false],
  ["", "echo x >> a.txt", true],
  ["echo 1 > a.txt", "echo 2 > a.txt", true],
  ["echo 1 > a.txt", "chmod +x a.txt", true],
  ["echo 1 > a.txt", "git add a.txt", true],
  ["echo 1 > a.txt", "git stash -q", true],
  ["mkdir dir; touch dir/one", "touch dir/two", true],
  ["ln -s one link", "ln -sfn two link", true],
  ["", "echo x >> a.txt; git commit -qam hidden", true],
  ["", "git switch -qc other", true],
  ["", "git config alias.st status", true],
  ["", "echo true > .git/hooks/pre-commit", true],
  ["git init -q nested; touch nested/f", "true", null],
  ["git init -q nested; touch nested/f", "echo x >> a.txt", true],
];
for (const [at, [before, during, readOnlyViolation]] of TRIPWIRE.entries()) {
  test(`the tripwire is ${readOnlyViolation} for "${during}" after "${before}"`, CLIS[at % 2], async (w) => {
    w.sh(before);
    w.succeeds(during);
    // A view sees every write, so it is never in doubt. It goes first, since it leaves the tree as it was.
    for (const expected of [readOnlyViolation ?? false, readOnlyViolation]) {
      const { stdout, result } = await w.relay(["--read-only"]);
      assertFields(result, { status: "completed", exitCode: 0, readOnlyViolation: expected });
      assert.equal(/warning.*read-only/i.test(stdout), expected !== false, stdout);
      w.hide("bwrap");
    }
  });
}
