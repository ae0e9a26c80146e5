// Which ignored paths a view delivers, and which it holds back.
import assert from "node:assert/strict";
import { join } from "node:path";
import { exists } from "../support/scratch.ts";
import { tree } from "../workspace/random_tree.ts";
import { test } from "./view_world.ts";

function project(w) {
  w.write(
    ".gitignore",
    ".env\n.envrc\ndata/\nout/\ndist/\nnode_modules/\n.venv/\n*.log\n.agents/delegate/local/\n",
  );
  w.write("package.json", "{}\n");
  w.sh("git add -A; git commit -qm project");
  w.write(".env", "MODE=dev\nAPI_TOKEN=tok-8f3b1c9d2e7a4f60\n");
  for (
    const path of [
      "data/db",
      "dist/app.js",
      "node_modules/old/index.js",
      "node_modules/.package-lock.json",
      ".venv/bin/activate",
      ".agents/delegate/local/config.json",
      "old.log",
    ]
  ) {
    w.write(path, "mine\n");
  }
}

const listed = ({ ignored }) => ignored.map(({ path, kind, delivered }) => `${path} ${kind} ${delivered}`);
const BUMP = "echo '{ }' > package.json;";

for (
  const [script, expected] of [
    ["echo X=1 > .env", ".env modified false"],
    ["echo 2 > data/db; echo 1 > data/more", "data/ modified false"],
    ["echo 2 > dist/new.js", "dist/ added false"],
    ["mkdir out; echo 1 > out/report.csv", "out/ added true"],
    ["echo 1 > new.log", "new.log added true"],
    ["echo 1 > data/more", "data/ added true"],
    ["rm old.log", "old.log deleted false"],
    ["echo 2 > node_modules/old/index.js", "node_modules/ modified false"],
    ["echo 2 > node_modules/old/extra.js", "node_modules/ added false"],
    [
      "cd node_modules; mkdir -p new/.vscode; echo 1 > new/.vscode/x; echo 2 > .package-lock.json",
      "node_modules/ modified true",
    ],
    [`${BUMP} echo 2 > node_modules/old/index.js`, "node_modules/ modified true"],
    [`${BUMP} echo evil >> .venv/bin/activate`, ".venv/ modified false"],
    [`${BUMP} rm -r node_modules`, "node_modules/ deleted false"],
    [`${BUMP} rm -r node_modules/old`, "node_modules/ deleted true"],
    ["echo evil > .envrc", ".envrc added false"],
    ["echo evil > .agents/delegate/local/new", ".agents/delegate/local/ added false"],
    ["cp .env copy.log", "copy.log added false"],
    ["echo 'tmp*' >> .gitignore; echo 1 > tmp1", "tmp1 added true"],
    ["echo > .gitignore; echo 2 > old.log", "old.log modified false"],
  ]
) {
  test(`${script} gives ${expected}`, async (w) => {
    project(w);
    const before = tree(w.repo);
    const run = await w.work(script);
    const [top, , delivered] = expected.split(" ");
    const below = (files) =>
      [...files].filter(([path]) => path === top || path.startsWith(top) && top.endsWith("/")).sort();
    assert.deepEqual(listed(run), [expected]);
    (delivered === "true" ? assert.notDeepEqual : assert.deepEqual)(below(tree(w.repo)), below(before));
    const isAllHeld = delivered === "false" && !run.changes.length && top !== "dist/";
    assert.equal(run.status, isAllHeld ? "partial" : "completed");
    assert.equal(run.warnings.join().includes(top), top !== "dist/");
    await w.ok("undo", run.id);
    assert.deepEqual(tree(w.repo), before);
  });
}

test("git clean -fdx destroys nothing, and the attempt is named", async (w) => {
  project(w);
  const before = tree(w.repo);
  const run = await w.work("git clean -qfdx");
  assert.deepEqual([run.status, tree(w.repo)], ["partial", before]);
  assert.match(run.warnings.join(), /held back.*\.env \(deleted\).*data\/ \(deleted\)/);
});

test("apply --only delivers what was held back, and undo restores it", async (w) => {
  project(w);
  const before = tree(w.repo);
  const { id } = await w.work("echo 2 > data/db; echo X=1 >> .env");
  await w.ok("clean");
  await w.refuses(["apply", id, "--only", "a.txt"], /changed nothing at/);
  await w.refuses(["apply", id, "--only", ".env"], /has masks/);
  await w.ok("apply", id, "--only", "data");
  assert.equal(w.read("data/db"), "2\n");
  await w.ok("undo", id);
  assert.deepEqual(tree(w.repo), before);
});

test("what an earlier run delivered may be overwritten, until the user writes it", async (w) => {
  project(w);
  await w.work("mkdir out; echo 1 > out/report.csv");
  assert.deepEqual(listed(await w.work("echo 2 > out/report.csv")), ["out/ modified true"]);
  w.sh("sleep 0.02; echo mine > out/report.csv");
  assert.deepEqual(listed(await w.work("echo 3 > out/report.csv")), ["out/ modified false"]);
});

test("an ignored file that the user writes meanwhile stays, and the rest is delivered", async (w) => {
  project(w);
  const { sh, end } = await w.hold();
  sh("echo worker > new.log; echo two > a.txt");
  w.write("new.log", "user\n");
  const run = await end();
  assert.deepEqual(
    [run.status, listed(run), w.sh("cat new.log a.txt")],
    ["completed", [
      "new.log added false",
    ], "user\ntwo\n"],
  );
});

test("a worker sees masks, and the checks the values", async (w) => {
  project(w);
  const run = await w.work("touch .env; cat .env > ../seen; touch new", "--verify", "grep -q tok-8f3b .env");
  assert.match(w.read("../seen"), /^MODE=dev\nAPI_TOKEN=.*delegate-masked/);
  assert.deepEqual([run.status, run.ignored], ["completed", []]);
});

test("a worktree is at the checkout's path, with its dependencies and without its build output", async (w) => {
  project(w);
  w.sh('ln -s "$PWD/a.txt" node_modules/link');
  const before = tree(w.repo);
  const check =
    `[ "$PWD" = '${w.repo}' ] && grep -q two node_modules/link && [ ! -e dist ] && [ -e node_modules/new/f ] && git log -1`;
  const { sh, end } = await w.hold("--worktree", "--verify", check);
  w.write("later", "1\n");
  sh(
    "[ ! -e later ]; echo two > a.txt; mkdir node_modules/new; touch node_modules/new/f; git commit -qam two",
  );
  Deno.removeSync(join(w.repo, "later"));
  const run = await end();
  assert.deepEqual(
    [run.status, run.view, tree(w.repo), w.sh("cat a.txt", run.worktree)],
    ["completed", "private", before, "two\n"],
  );
  const next = await w.followUp("[ -e node_modules/new/f ] && echo three >> a.txt");
  assert.deepEqual([next.status, next.worktree], ["completed", run.worktree]);
  assert.equal((await w.ok("apply", next.id)).worktree, null);
  assert.equal(w.sh("cat a.txt node_modules/new/f"), "two\nthree\n");
});

test("a worktree's checks do not see what apply will hold back", async (w) => {
  project(w);
  const run = await w.work("touch new; echo 2 > data/db", "--worktree", "--verify", "grep -q 2 data/db");
  assert.equal(run.error.kind, "checks_failed");
});

test("a worktree's set-up writes in the worktree alone", async (w) => {
  project(w);
  const before = tree(w.repo);
  const setup = "rm -r node_modules/old; echo 1 > node_modules/tool";
  const run = await w.work(
    "[ -e node_modules/old ] || cp node_modules/tool new",
    "--worktree",
    "--setup",
    setup,
  );
  assert.deepEqual([run.changes, run.ignored, tree(w.repo)], [[{ path: "new", kind: "added" }], [], before]);
});

test("a worktree run that writes only an ignored file keeps it for apply", async (w) => {
  project(w);
  const run = await w.work("mkdir out; echo 1 > out/report.csv", "--worktree");
  assert.deepEqual([run.status, exists(join(w.repo, "out"))], ["completed", false]);
  assert.match(run.warnings.join(), /apply also delivers: "out\/"/);
  await w.ok("clean");
  await w.ok("apply", run.id);
  assert.equal(w.read("out/report.csv"), "1\n");
});

test("the work of a worktree run that was killed can be had, and clean then frees it", async (w) => {
  const id = await w.killedAfter("echo two > a.txt", "--worktree");
  await w.ok("apply", id);
  await w.ok("clean");
  assert.deepEqual([w.read("a.txt"), w.worktrees()], ["two\n", []]);
});
