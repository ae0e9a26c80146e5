import assert from "node:assert/strict";
import { join } from "node:path";
import { lockRepo } from "../../src/store/repo_lock.ts";
import { exists, readJson, until } from "../support/scratch.ts";
import { tree } from "../workspace/random_tree.ts";
import { lines, test } from "./restore_world.ts";

const WORKTREE = "--worktree";

test("a worktree has the dirt, the index and the included packages, and runs no hook", async (w) => {
  w.write(".gitignore", "node_modules/\n.env\nsecret\n");
  w.write(".worktreeinclude", "\ufeffnode_modules/\r\n\r\n.env\r\n");
  w.write("node_modules/tool/cli.js", "#!/usr/bin/env node\nconsole.log(require('own'));\n", 0o755);
  w.write("own/index.js", "module.exports = 'old';\n");
  for (const hook of ["post-checkout", "reference-transaction", "post-index-change"]) {
    w.write(`../hooks/${hook}`, '#!/bin/sh\ntouch "$SCRATCH/hooked"\n', 0o755);
  }
  w.sh(
    `mkdir node_modules/.bin; ln -s ../tool/cli.js node_modules/.bin/tool; ln -s "$PWD/own" node_modules/own
    echo key > .env; echo no > secret; echo staged > a.txt; git add a.txt; echo more >> a.txt`,
  );
  const status = w.sh("git status --porcelain");
  w.sh('git config core.hooksPath "$SCRATCH/hooks"');
  const before = tree(w.repo);
  w.mayFail = true;
  const { worktree, changes, checks } = await w.work(
    `echo "module.exports = 'new';" > own/index.js; echo // >> node_modules/tool/cli.js`,
    ...[WORKTREE, "--in-place", "--verify-unsandboxed", "--verify", '[ "$(node_modules/.bin/tool)" = new ]'],
  );
  assert.deepEqual([tree(w.repo), changes], [before, [{ path: "own/index.js", kind: "modified" }]]);
  assert.deepEqual([checks[0].exitCode, exists(join(w.root, "hooked"))], [0, false]);
  assert.equal(w.sh("git status --porcelain", worktree), status);
  assert.deepEqual([".env", "secret"].map((name) => exists(join(worktree, name))), [true, false]);
  assert.equal((await w.ok("apply", "last")).worktree, null);
  assert.deepEqual([exists(worktree), w.worktrees()], [false, []]);
});

test("a worktree works before the first commit, and with the store in the checkout", async (w) => {
  w.sh("rm -rf .git; git init -q");
  w.store = w.env.DELEGATE_HOME = join(w.repo, "store");
  const { worktree } = await w.work("echo two >> a.txt", WORKTREE);
  assert.ok(worktree.startsWith(w.tmp));
  assert.deepEqual([...tree(worktree).keys()], ["a.txt"]);
  await w.ok("apply", "last");
  assert.deepEqual([w.read("a.txt"), w.sh("git for-each-ref"), w.worktrees()], ["one\ntwo\n", "", []]);
});

test("a dirty submodule is copied, and edits in it apply", async (w) => {
  w.sh(`git clone -q . ../lib; git -c protocol.file.allow=always submodule -q add ../lib lib
    git commit -qm lib; echo dirt >> lib/a.txt; git worktree add -q --detach ../mine; mv ../mine ../away`);
  const { changes } = await w.work("git submodule -q update; echo work >> lib/a.txt", WORKTREE);
  assert.deepEqual(changes, [{ path: "lib/a.txt", kind: "modified" }]);
  await w.ok("apply", "last");
  assert.deepEqual([w.read("lib/a.txt"), w.sh("git -C lib status -s")], ["one\ndirt\nwork\n", " M a.txt\n"]);
  assert.match(w.sh("git worktree list"), /\/mine /);
});

test("names that are not UTF-8 are copied, applied and undone", async (w) => {
  if (Deno.build.os !== "linux") return;
  const odd = "o=$(printf 'caf\\351');";
  const list = () => w.sh("find . -name .git -prune -o -type f -exec cksum {} + -o -print | sort | od -c");
  w.sh(`${odd} mkdir $o; echo 1 > $o/$o; echo 2 > x$o`);
  const before = list();
  await w.work(`${odd} mv $o/$o moved; rmdir $o; echo 3 > $o; echo 4 >> x$o`, WORKTREE);
  await w.ok("apply", "last");
  assert.equal(w.sh(`${odd} cat moved $o x$o`), "1\n3\n2\n4\n");
  await w.ok("undo", "last");
  assert.equal(list(), before);
});

test("twenty worktree runs at once all apply", async (w) => {
  await w.work('echo x > "file-$$"', WORKTREE);
  await w.ok("clean", "last", "--discard");
  const runs = await Promise.all(Array.from({ length: 20 }, () => w.ok("run", "do it", WORKTREE)));
  assert.equal(w.worktrees().length, 20);
  await Promise.all(runs.map(({ id }) => w.ok("apply", id)));
  assert.deepEqual([tree(w.repo).size, w.worktrees()], [21, []]);
});

test("a read-only .git is no obstacle", async (w) => {
  w.sh("chmod -R a-w .git");
  w.dropRoot();
  const { changes } = await w.work("echo 1 > new", WORKTREE).finally(() => w.sh("chmod -R u+w .git"));
  assert.deepEqual(changes, [{ path: "new", kind: "added" }]);
});

test("apply names a conflict and keeps the worktree, and merges what does not collide", async (w) => {
  w.write("f", lines());
  const { worktree } = await w.work("sed -i.bak s/^6/worker/ f; rm f.bak; echo new > added", WORKTREE);
  await w.refuses(["undo", "last"], /not in the checkout/);
  w.write("f", lines({ 6: "mine" }));
  await w.refuses(["apply", "last"], /conflict.*"f"/);
  assert.ok(exists(worktree));
  w.write("f", lines({ 1: "mine" }));
  await w.ok("apply", "last");
  assert.deepEqual([w.read("f"), w.worktrees()], [lines({ 1: "mine", 6: "worker" }), []]);
});

test("a follow-up carries the whole work, and applies on top of its first run too", async (w) => {
  const first = await w.work("echo 1 > new; echo 1 > brief", WORKTREE);
  const second = await w.followUp("echo 2 > new; rm brief; echo two > a.txt");
  assert.deepEqual(second.changes, [{ path: "a.txt", kind: "modified" }, { path: "new", kind: "added" }]);
  assert.match((await w.ok("apply", first.id)).warnings[0], /kept the worktree.*is not applied/);
  assert.equal(w.sh("cat a.txt new brief"), "one\n1\n1\n");
  await w.ok("apply", second.id);
  assert.deepEqual([w.sh("cat *"), w.worktrees()], ["two\n2\n", []]);
  await w.ok("undo", second.id);
  assert.deepEqual([w.sh("cat *"), w.byId(first.id).applied], ["one\n", false]);
});

for (
  const [what, edit, more] of [
    ["a new file", "echo mine > notes"],
    ["a deletion", "rm a.txt"],
    ["a branch", "git branch mine"],
    ["an ignored file", "echo mine > .env"],
    ["an edit before a follow-up", "echo mine > notes", "echo 2 >> new"],
    ["an edit under a follow-up's", "sed -i.bak s/^1$/mine/ f; rm f.bak", "echo 13 >> f"],
  ]
) {
  test(`a worktree with the user's own work outlasts apply and clean: ${what}`, async (w) => {
    w.write(".gitignore", ".env\n");
    w.write("f", lines());
    const { worktree } = await w.work("echo 1 > new", WORKTREE);
    w.sh(`sleep 0.02; ${edit}`, worktree);
    if (more) await w.followUp(more);
    assert.match((await w.ok("apply", "last")).warnings[0], /edits that no run made/);
    await w.ok("clean");
    assert.deepEqual(w.worktrees(), [worktree]);
  });
}

test("mixed line endings that git normalized are no conflict, and undo restores them", async (w) => {
  w.write("f", "a\r\nb\nc\r\n");
  w.sh("git config core.autocrlf input; git add f; git commit -qm f");
  await w.work("echo d >> f", WORKTREE, "--setup", "sleep 1; git update-index --refresh");
  await w.ok("apply", "last");
  assert.equal(w.read("f"), "a\r\nb\nc\r\nd\n");
  assert.deepEqual([(await w.ok("undo", "last")).warnings, w.read("f")], [[], "a\r\nb\nc\r\n"]);
});

for (
  const [kind, setUp] of Object.entries({
    "a merge in conflict": `git checkout -qb side; echo s > a.txt; git commit -qam s; git checkout -q main
      echo m > a.txt; git commit -qam m; ! git merge -q side`,
    "a sparse index": `mkdir in out; touch in/f out/f; git add .; git commit -qm d
      git sparse-checkout set --sparse-index in`,
    "a split index, and an intent to add": "git update-index --split-index; touch i; git add -N i",
    "SHA-256": "rm -rf .git; git init -q --object-format=sha256; git add .; git commit -qm s",
    "a linked worktree": "mv ../repo ../main; git -C ../main worktree add -q ../repo",
    "a nested repository": "git init -q inner; echo 1 > inner/f",
    "a link whose target is not UTF-8": `ln -s "$(printf 'caf\\351')" link`,
  })
) {
  test(`a worktree matches a checkout with ${kind}`, async (w) => {
    w.sh(setUp);
    const look = "git status --porcelain; find . -name .git -prune -o -print | sort; readlink * | od -c";
    const before = w.sh(look);
    const { sh, end } = await w.hold(WORKTREE);
    const copied = sh(`${look} || true`);
    sh("echo work >> a.txt");
    assert.deepEqual([(await end()).changes, copied], [[{ path: "a.txt", kind: "modified" }], before]);
    assert.equal((await w.ok("apply", "last")).worktree, null);
  });
}

test("a follow-up that starts during an apply goes on from what was applied", async (w) => {
  const first = await w.work("echo 1 > new", WORKTREE);
  const applying = await lockRepo(first.dir);
  const following = w.followUp("echo 2 >> new");
  await until("the follow-up is recorded", () => w.runs().length === 2);
  // What `apply` does in its turn.
  w.write("new", "1\n");
  w.sh(`rm -rf ${first.worktree}`);
  const record = join(first.dir, "run.json");
  Deno.writeTextFileSync(record, JSON.stringify({ ...readJson(record), applied: true }));
  applying[Symbol.dispose]();
  const second = await following;
  assert.deepEqual(second.changes, [{ path: "new", kind: "modified" }]);
  await w.ok("apply", second.id);
  assert.equal(w.read("new"), "1\n2\n");
});
