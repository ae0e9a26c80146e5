// `apply`, `undo` and `diff` by path, as commits, and as the files have it.
import assert from "node:assert/strict";
import { join } from "node:path";
import { exists, until } from "../support/scratch.ts";
import { tree } from "../workspace/random_tree.ts";
import { task, test as batchTest } from "./batch_world.ts";
import { lines } from "./restore_world.ts";
import { testsOf } from "./view_world.ts";

const test = testsOf("landing");
const EDIT = "echo two >> a.txt";
const TWO_FILES = `${EDIT}; mkdir -p src; echo b > src/b.txt`;
const setLine = (at, text) => `sed -i '${at}s/.*/${text}/' n.txt`;
const paths = ({ changes }) => changes.map(({ path }) => path);

test("the files decide: work that git restored is applied again, and clean keeps it", async (w) => {
  const { id } = await w.work(EDIT, "--worktree");
  await w.ok("apply", id);
  await w.refuses(["apply", id], /in the checkout already/);
  w.sh("git restore .");
  assert.match((await w.text("status")).stdout, /\[to apply\]/);
  await w.ok("clean");
  await w.ok("apply", id);
  assert.equal(w.read("a.txt"), "one\ntwo\n");
  assert.doesNotMatch((await w.text("status")).stdout, /\[to apply\]/);
});

test("undo after git stash says that nothing was there", async (w) => {
  const { id } = await w.work(EDIT);
  w.sh("git stash -q");
  await w.refuses(["undo", id], /not in the checkout, so nothing was undone/);
  w.sh("git stash pop -q");
  await w.ok("undo", id);
  assert.equal(w.read("a.txt"), "one\n");
});

test("undo leaves no staged edit to be committed by surprise", async (w) => {
  for (const flags of [[], ["--in-place", "--full-access"]]) {
    const { id } = await w.work(`${TWO_FILES}; git add -A`, ...flags);
    await w.ok("undo", id);
    assert.equal(w.sh("git status --short"), "");
  }
});

test("a renamed file takes the user's edit along", async (w) => {
  w.commit({ "n.txt": lines() });
  const { id } = await w.work(`${setLine(1, "theirs")}; mv n.txt m.txt`, "--worktree");
  w.sh(setLine(12, "mine"));
  await w.ok("apply", id);
  assert.deepEqual(
    [w.read("m.txt"), exists(join(w.repo, "n.txt"))],
    [lines({ 1: "theirs", 12: "mine" }), false],
  );
  await w.ok("undo", id);
  assert.equal(w.read("n.txt"), lines({ 12: "mine" }));
});

test("only the repository that the run came from is written, wherever it is now", async (w) => {
  const { id } = await w.work(EDIT, "--worktree");
  const moved = join(w.root, "moved");
  w.sh(`mv repo moved; git clone -q moved repo`, w.root);
  await w.refuses(["apply", id], /came from another repository/);
  const { code, stderr } = await w.run("delegate", ["apply", id], { cwd: moved });
  assert.deepEqual([code, w.read("../moved/a.txt"), w.read("a.txt")], [0, "one\ntwo\n", "one\n"], stderr);
});

test("a lock file that the set-up and the worker both touch is applied", async (w) => {
  w.commit({ "package-lock.json": "old\n" });
  const { id } = await w.work(
    "echo worker >> package-lock.json",
    "--worktree",
    "--setup",
    "echo setup >> package-lock.json",
  );
  const { warnings } = await w.ok("apply", id);
  assert.equal(w.read("package-lock.json"), "old\nsetup\nworker\n");
  assert.match(warnings.join(), /dependencies may have changed/);
});

test("a submodule that the worker moved comes with the command that moves it", async (w) => {
  w.sh(`git clone -q repo lib; cd lib; echo 2 > a.txt; git commit -qam second`, w.root);
  w.sh("git -c protocol.file.allow=always submodule add -q ../lib lib; git commit -qm lib");
  const older = w.sh("git -C lib rev-parse HEAD~").trim();
  const { warnings } = await w.work("git -C lib checkout -q HEAD~");
  const command = warnings.join("\n").match(/git -C .*/)?.[0];
  assert.ok(command, warnings.join());
  w.sh(command);
  assert.deepEqual(
    [w.sh("git -C lib rev-parse HEAD").trim(), w.sh("git -C lib status --short")],
    [older, ""],
  );
});

test("a file keeps its owner", async (w) => {
  const { id } = await w.work(EDIT, "--worktree");
  const path = join(w.repo, "a.txt");
  if (Deno.uid() === 0) Deno.chownSync(path, 1234, 1234);
  const { uid, gid } = Deno.statSync(path);
  await w.ok("apply", id);
  assert.deepEqual([Deno.statSync(path).uid, Deno.statSync(path).gid], [uid, gid]);
});

test("a crowded directory is summed up, so that it hides nothing", async (w) => {
  const { id } = await w.work(
    `mkdir -p gen/out src; (cd gen/out; seq 1200 | xargs touch); echo b > src/b.txt`,
  );
  assert.match(
    (await w.text("status", id)).stdout,
    /A src\/b\.txt.*\n {2}gen\/out\/ {2}1200 files\nwarning: should git ignore gen\/out/,
  );
});

test("diff, apply and undo take paths, and a dry run writes nothing", async (w) => {
  const { id } = await w.work(TWO_FILES, "--worktree");
  assert.deepEqual(paths(await w.ok("diff", id, "--only", "src")), ["src/b.txt"]);
  assert.equal((await w.text("diff", id, "--stat")).stdout, "M a.txt  +1 -0\nA src/b.txt  +1 -0\n");
  await w.refuses(["apply", id, "--only", "sr"], /changed nothing at "sr"/);
  assert.deepEqual(
    [paths(await w.ok("apply", id, "--dry-run")), w.sh("git status --short")],
    [["a.txt", "src/b.txt"], ""],
  );
  assert.equal((await w.ok("apply", id, "--only", "src/")).applied, false);
  assert.equal(w.sh("git status --short"), "?? src/\n");
  assert.deepEqual(paths(await w.ok("apply", id)), ["a.txt"]);
  const before = tree(w.repo);
  assert.deepEqual(
    [paths(await w.ok("undo", id, "--dry-run")), tree(w.repo)],
    [["a.txt", "src/b.txt"], before],
  );
  await w.ok("undo", id, "--only", "a.txt");
  assert.equal(w.sh("git status --short"), "?? src/\n");
  await w.ok("undo", id);
  assert.equal(w.sh("git status --short"), "");
});

test("several runs are applied together, or none; --markers leaves a conflict to resolve", async (w) => {
  w.commit({ "n.txt": lines() });
  const ids: string[] = [];
  for (const [at, text] of [[1, "first"], [12, "second"], [1, "rival"]]) {
    ids.push((await w.work(setLine(at, text), "--worktree")).id);
  }
  await w.refuses(["apply", ...ids], /conflict with each other.*n\.txt/);
  await w.ok("apply", ids[0], ids[1]);
  assert.equal(w.read("n.txt"), lines({ 1: "first", 12: "second" }));
  await w.refuses(["apply", ids[2]], /n\.txt/);
  const { code, stdout } = await w.text("apply", ids[2], "--markers");
  assert.deepEqual([code, /conflict +n\.txt/.test(stdout)], [1, true]);
  assert.match(w.read("n.txt"), /^<{7}.*\nfirst\n(\|{7}[^]*)?={7}\nrival\n>{7}[^]*second\n$/);
});

test("apply says that a run's checks failed", async (w) => {
  const { id } = await w.work(EDIT, "--worktree", "--verify", "false");
  assert.match((await w.ok("apply", id)).warnings.join(), /checks of run .* failed.*false/);
});

test("--commit goes through the user's hooks, in their name, and leaves their staged edits", async (w) => {
  w.commit({ "n.txt": lines() });
  w.write(".git/hooks/commit-msg", '#!/bin/sh\necho "Hooked: yes" >> "$1"\n', 0o755);
  w.sh(`${setLine(12, "staged")}; git add n.txt; ${setLine(8, "unstaged")}`);
  const { id } = await w.work(setLine(1, "theirs"));
  const { commits } = await w.ok("apply", id, "--commit");
  assert.equal(w.sh("git log -1 --format='%H %an %B'").trim(), `${commits[0]} Test Done\nHooked: yes`);
  assert.deepEqual(
    [w.sh("git show HEAD:n.txt"), w.sh("git show :n.txt"), w.read("n.txt")],
    [
      lines({ 1: "theirs" }),
      lines({ 1: "theirs", 12: "staged" }),
      lines({ 1: "theirs", 8: "unstaged", 12: "staged" }),
    ],
  );
  await w.refuses(["apply", id, "--commit"], /nothing to commit/);
});

test("a hook that refuses leaves the work uncommitted, and a worker's hook never runs", async (w) => {
  w.write(".git/hooks/pre-commit", "#!/bin/sh\necho no good >&2; exit 1\n", 0o755);
  const { id } = await w.work(EDIT);
  const git = w.gitState();
  await w.refuses(["apply", id, "--commit"], /no good.*uncommitted/);
  assert.equal(w.gitState(), git);
  const hooked = await w.work("echo x > .pre-commit-config.yaml", "--worktree");
  await w.refuses(["apply", hooked.id, "--commit"], /what git's hooks run/);
});

test("--branch leaves the checkout alone, takes no name that exists, and pushes nothing", async (w) => {
  w.sh("git init -q --bare ../remote; git remote add origin ../remote; git config push.autoSetupRemote true");
  const { id } = await w.work(TWO_FILES, "--worktree");
  const before = tree(w.repo);
  await w.refuses(["apply", id, "--branch", "main"], /main/);
  await w.refuses(["apply", id, "--branch", "a..b"], /a\.\.b/);
  await w.ok("apply", id, "--branch", "fix/it");
  assert.deepEqual([tree(w.repo), w.worktrees(), w.sh("git ls-remote origin")], [before, [], ""]);
  assert.equal(
    w.sh("git diff --name-only main fix/it; git branch --show-current"),
    "a.txt\nsrc/b.txt\nmain\n",
  );
  assert.doesNotMatch((await w.text("status")).stdout, /\[to apply\]/);
});

batchTest("--branch makes one commit for each task", async (w) => {
  w.plan([task("one"), task("two", "echo more >> one.txt", { needs: ["one"] }), task("three")]);
  const { id } = await w.batch();
  assert.equal((await w.json("apply", id, "--branch", "all")).commits.length, 3);
  assert.deepEqual(w.sh("git log --format= --name-only main..all").split("\n").filter(Boolean).sort(), [
    "one.txt",
    "one.txt",
    "three.txt",
  ]);
  assert.deepEqual([w.sh("git show all:one.txt"), w.sh("git status --short")], ["one\nmore\n", ""]);
});

for (const flags of [[], ["--in-place"], ["--worktree"]]) {
  test(`${flags}: a live run is found by its name, shows its work so far, and wait --all waits for it`, async (w) => {
    const { sh, end } = await w.hold("--name", "paging", ...flags);
    sh(EDIT);
    assert.match((await w.text("diff", "paging")).stdout, /^\+two$/m);
    assert.match((await w.text("status")).stdout, /running.*paging: do it/);
    assert.equal((await w.text("wait", "--all", "--timeout", "1s")).code, 75);
    sh("echo b > b.txt");
    await end();
    await until("it has ended", async () => (await w.ok("wait", "--all")).length === 0);
    assert.deepEqual(paths(await w.ok("status", "paging")), ["a.txt", "b.txt"]);
  });
}
