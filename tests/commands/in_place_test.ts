// A run that edits the checkout itself loses nothing, even if we are killed.
import assert from "node:assert/strict";
import { join } from "node:path";
import { exists, readText, until } from "../support/scratch.ts";
import { tree } from "../workspace/random_tree.ts";
import { test } from "./restore_world.ts";

const DESTROY = "git checkout -q -- . 2>/dev/null || git show HEAD:a.txt > a.txt; git clean -qfdx";

/** Gives the user a dirty file, an untracked one and ignored ones. Returns the tree. */
function withOwnWork(w) {
  w.sh(`printf '%s\\n' .env data/ out/ node_modules/ '*.log' > .gitignore; git add .; git commit -qm ignore
    echo mine >> a.txt; echo notes > notes.txt; echo A=1 > .env; chmod 600 .env
    mkdir -p data/target; echo rows > data/target/é.csv; ln -s target data/link`);
  return tree(w.repo);
}

/** Runs `script` as the worker, or with `--verify` as a check, and then kills the supervisor. */
async function lose(w, script, ...flags) {
  const mark = join(Deno.makeTempDirSync({ dir: w.tmp }), "ready");
  const held = `${script}; : > ${mark}; sleep 60`;
  const isCheck = flags.at(-1) === "--verify";
  const done = w.work(isCheck ? "echo new > b.txt" : held, "--in-place", ...flags, ...isCheck ? [held] : []);
  await Promise.race([done, until("the script has run", () => exists(mark))]);
  const { dir, record } = w.runs().find(({ record }) => record.status === "running");
  Deno.kill(record.pid, "SIGKILL");
  await done.catch(() => {});
  await until("the guard has finished", () => exists(join(dir, "killed")));
  return { ...record, dir };
}

test("in place: overwritten, deleted and new ignored files are named, and undo takes them back", async (w) => {
  const before = withOwnWork(w);
  const run = await w.work("echo X=1 > .env; rm -r data; mkdir out; echo r > out/report.csv", "--in-place");
  assert.deepEqual([run.view, run.changes, exists(join(run.dir, "backup"))], ["in_place", [], false]);
  assert.deepEqual(run.ignored.map(({ kind, path }) => `${kind} ${path}`), [
    "modified .env",
    "deleted data/",
    "added out/",
  ]);
  assert.deepEqual(run.warnings, [
    'written outside the patch: "out/"',
    `ignored files were overwritten or deleted; delegate undo ${run.id} brings them back: ".env", "data/"`,
  ]);
  const after = tree(w.repo);
  assert.match((await w.run("delegate", ["undo", "last"])).stdout, /^Undone.*\.env.*told\s+apart/s);
  assert.deepEqual(tree(w.repo), before);
  await w.ok("apply", "last");
  assert.deepEqual(tree(w.repo), after);
});

test("in place: destroyed work gets a warning, and neither clean nor age takes its only copy", async (w) => {
  const before = withOwnWork(w);
  const run = await w.work(DESTROY, "--in-place");
  assert.match(run.warnings[0], /^uncommitted work was destroyed.*: "a.txt", "notes.txt"$/);
  assert.match((await w.ok("clean")).kept[0].what, /only copy of uncommitted work/);
  const record = join(run.dir, "run.json");
  Deno.writeTextFileSync(record, readText(record).replace(/"finishedAt": "\d+/, '"finishedAt": "2001'));
  Deno.removeSync(join(w.store, "swept"));
  await w.work("", "--in-place");
  assert.ok(!exists(join(run.dir, "events.jsonl")));
  await w.ok("undo", run.id);
  assert.deepEqual(tree(w.repo), before);
});

test("in place: building on uncommitted work, or moving it, destroys nothing", async (w) => {
  withOwnWork(w);
  const run = await w.work("echo other > a.txt; mv notes.txt moved.txt; echo B=2 >> .env", "--in-place");
  assert.deepEqual(
    [run.warnings, run.discarded, (await w.ok("clean")).kept],
    [['written outside the patch: ".env"'], undefined, []],
  );
});

test("in place: what a check destroys can be undone too", async (w) => {
  const before = withOwnWork(w);
  const run = await w.work(
    "echo two >> a.txt",
    "--in-place",
    "--verify-unsandboxed",
    "--verify",
    "git clean -qfdx",
  );
  assert.deepEqual(run.discarded, ["notes.txt", ".env", "data/"]);
  await w.ok("undo", "last");
  assert.deepEqual(tree(w.repo), before);
});

test("in place: dependencies, caches and growing logs are no edits, and a rewritten new file blocks no undo", async (w) => {
  withOwnWork(w);
  w.sh(`mkdir node_modules data/env data/.cache; echo 1 > dev.log
    touch node_modules/m data/env/pyvenv.cfg "$(printf 'data/\\377')"`);
  const run = await w.work(
    "echo 2 >> dev.log; echo 1 > data/.cache/c; mv data/env/pyvenv.cfg data/env/x; rm -r node_modules; " +
      "echo 1 > data/new; echo b > b.txt",
    "--in-place",
  );
  assert.deepEqual(run.ignored.map(({ kind, path }) => `${kind} ${path}`), [
    "added data/",
    "deleted node_modules/",
  ]);
  assert.match(run.warnings.join("\n"), /^ignored paths that undo cannot bring back.*: "node_modules\/"$/m);
  w.sh("echo 3 >> dev.log; echo 2 > data/new");
  await w.ok("undo", "last");
  assert.equal(w.sh("cat dev.log data/new data/env/x; ls b.txt 2>/dev/null || :"), "1\n2\n3\n2\n");
});

for (const [when, flags] of [["turn", []], ["check", ["--verify-unsandboxed", "--verify"]]] as const) {
  test(`in place: the user's work survives our SIGKILL during a ${when}`, async (w) => {
    const before = withOwnWork(w);
    const { id } = await lose(w, when === "turn" ? DESTROY : "rm -r notes.txt data .env", ...flags);
    assert.match((await w.ok("clean")).kept[0].what, /only copy/);
    assert.match((await w.ok("diff", id)).patch, /^-notes$/m);
    await w.ok("undo", id);
    assert.deepEqual([tree(w.repo), w.byId(id).status], [before, "lost"]);
  });
}

test("in place: what the user wrote after a run was lost is no part of it", async (w) => {
  withOwnWork(w);
  const { id, dir } = await lose(w, "echo b > b.txt; rm notes.txt");
  const died = Deno.statSync(join(dir, "killed")).mtime!;
  await until("the file system's clock has moved on", () => {
    w.sh("echo later > later.txt; echo anew > notes.txt");
    return Deno.statSync(join(w.repo, "later.txt")).mtime! > died;
  });
  const { changes, warnings } = await w.ok("undo", id);
  assert.deepEqual(changes, [{ path: "b.txt", kind: "deleted" }]);
  assert.match(warnings.join(), /after the run was lost.*"later.txt", "notes.txt"/);
  await w.ok("clean");
  assert.deepEqual([w.read("notes.txt"), readText(join(dir, "earlier/notes.txt"))], ["anew\n", "notes\n"]);
});

test("in place: clean frees a lost run that destroyed nothing", async (w) => {
  withOwnWork(w);
  const { dir } = await lose(w, "echo b > b.txt");
  assert.deepEqual((await w.ok("clean")).kept, []);
  assert.deepEqual(Array.from(Deno.readDirSync(dir), ({ name }) => name).sort(), ["lock", "run.json"]);
});

test("in place: a lost worktree run's work can be had, and its worktree then goes", async (w) => {
  withOwnWork(w);
  const { id, worktree } = await lose(w, "echo b > b.txt; mkdir out; echo r > out/report.csv", "--worktree");
  assert.equal((await w.ok("clean")).kept.length, 1);
  await w.ok("apply", id);
  assert.deepEqual([w.read("b.txt"), w.read("out/report.csv"), exists(worktree)], ["b\n", "r\n", false]);
});

test("in place: when git cannot compare, the backup waits until it can", async (w) => {
  const before = withOwnWork(w);
  const run = await w.work("rm -r data notes.txt; mv .git ../git", "--in-place", "--full-access");
  assert.equal(run.changes, null);
  assert.match((await w.ok("clean", run.id)).kept[0].what, /only copy/);
  w.sh("mv ../git .git");
  await w.ok("undo", run.id);
  assert.deepEqual(tree(w.repo), before);
});

test("in place: a worktree holds back ignored files that would replace the user's, or run by themselves", async (w) => {
  withOwnWork(w);
  w.sh("echo .envrc >> .gitignore; echo .env > .worktreeinclude");
  const run = await w.work(
    "echo X=1 > .env; echo x > .envrc; mkdir out; echo r > out/r",
    "--in-place",
    "--worktree",
  );
  assert.deepEqual(run.ignored.map(({ path, delivered }) => [path, delivered]), [
    [".env", false],
    [".envrc", false],
    ["out/", true],
  ]);
  assert.match(run.warnings.join("\n"), /^apply also delivers: "out\/"; held back .*: ".env", ".envrc"$/);
  await w.ok("apply", "last");
  assert.deepEqual(
    [w.read(".env"), w.read("out/r"), exists(join(w.repo, ".envrc"))],
    ["A=1\n", "r\n", false],
  );
  await w.ok("apply", "last", "--only", ".env");
  assert.equal(w.read(".env"), "X=1\n");
});

test("in place: undo does not claim to have brought back what had no copy", async (w) => {
  withOwnWork(w);
  w.write("node_modules/m", "");
  await w.work("rm -r node_modules", "--in-place");
  await w.refuses(["undo", "last"], /snapshot/);
});

/** A folder in no repository, with a repository inside it. Returns the tree. */
function outsideGit(w) {
  w.sh(`mkdir inner; mv .git a.txt inner; echo mine >> inner/a.txt; echo notes > notes.txt
    mkdir build node_modules; echo b > build/own.sh; echo 'exit 1' > a_test.sh`);
  return tree(w.repo);
}

test("in place: outside git, changes are listed and undone too", async (w) => {
  const before = outsideGit(w);
  const run = await w.work("rm -r notes.txt build; echo x > inner/a.txt; echo n > new", "--in-place");
  assert.deepEqual(run.changes.map(({ kind, path }) => `${kind} ${path}`), [
    "deleted build/own.sh",
    "modified inner/a.txt",
    "added new",
    "deleted notes.txt",
  ]);
  assert.match((await w.ok("diff", "last")).patch, /^-notes$/m);
  await w.ok("undo", "last");
  assert.deepEqual(tree(w.repo), before);
});

test("in place: outside git, the user's work survives our SIGKILL", async (w) => {
  const before = outsideGit(w);
  await w.ok("undo", (await lose(w, "rm -r notes.txt build")).id);
  assert.deepEqual(tree(w.repo), before);
});

test("in place: outside git, a pass after an edit to a test is unproven", async (w) => {
  outsideGit(w);
  w.mayFail = true;
  assert.equal((await w.work("echo true > a_test.sh", "--in-place", "--verify", "sh a_test.sh")).code, 6);
});

test("in place: outside git, a folder too large to back up gets no writing worker", async (w) => {
  w.sh("rm -rf .git; mkdir node_modules; cd node_modules; seq 20001 | xargs touch");
  assert.equal((await w.work("echo two > a.txt", "--in-place")).changes.length, 1);
  w.sh("mv node_modules photos");
  w.mayFail = true;
  const { code, error } = await w.work("rm a.txt", "--in-place");
  assert.deepEqual([code, w.read("a.txt")], [1, "two\n"]);
  assert.match(error.message, /over 20,000 files to back up/);
});
