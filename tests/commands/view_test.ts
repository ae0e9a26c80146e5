// A worker has a private view of the checkout, and its edits are delivered when its turn ends.
import assert from "node:assert/strict";
import { join } from "node:path";
import { executables, exists, until } from "../support/scratch.ts";
import { tree } from "../workspace/random_tree.ts";
import { lines } from "./restore_world.ts";
import { test } from "./view_world.ts";

const paths = ({ changes }) => changes.map(({ path }) => path);
const said = ({ warnings }) => warnings.join("\n");

test("the checkout changes only when the turn ends, and git's state never does", async (w) => {
  const git = w.gitState();
  const { sh, end } = await w.hold();
  sh("echo two > a.txt; mkdir empty; git commit -qam 'Say two'; git tag v1; touch .git/hooks/pre-push");
  assert.equal(w.read("a.txt"), "one\n");
  const run = await end();
  assert.deepEqual(
    [run.status, run.view, paths(run), w.read("a.txt")],
    ["completed", "private", ["a.txt"], "two\n"],
  );
  assert.deepEqual(
    [w.gitState(), exists(join(w.repo, ".git/hooks/pre-push")), exists(join(w.repo, "empty"))],
    [git, false, true],
  );
  assert.match(said(run), /commit arrives as edits: "Say two"/);
  assert.match(said(run), /not delivered: "v1"/);
  assert.deepEqual(w.sh(`ls ${run.dir}`).match(/view|mounts|caches/g), null);
  await w.ok("undo", run.id);
  assert.equal(w.sh("git status --porcelain; ls"), "a.txt\n");
});

test("a linked worktree's git directories are private too", async (w) => {
  w.sh("mv ../repo ../main; git -C ../main worktree add -q ../repo");
  const state = () => w.sh("git for-each-ref; git ls-files -s; git rev-parse HEAD");
  const before = state();
  const run = await w.work("echo two > a.txt; git commit -qam two || exit 1");
  assert.deepEqual([run.status, paths(run), state()], ["completed", ["a.txt"], before]);
});

test("what the user saves, pulls or applies during a run stays out of it, and outlasts undo", async (w) => {
  w.write("shared", lines());
  w.sh("git add -A; git commit -qm more");
  const other = await w.work("echo other > other", "--worktree");
  const { sh, end } = await w.hold();
  sh("sed -i 's/^2$/worker/' shared; echo 1 > new");
  w.write("shared", lines({ 11: "user" }));
  w.sh("echo pulled > a.txt; git commit -qam pulled; echo saved > notes");
  await w.ok("apply", other.id);
  const run = await end();
  assert.deepEqual([paths(run), w.read("shared")], [["new", "shared"], lines({ 2: "worker", 11: "user" })]);
  assert.doesNotMatch((await w.run("delegate", ["diff", run.id])).stdout, /^[-+]user/m);
  await w.ok("undo", run.id);
  assert.equal(w.sh("ls; cat a.txt shared"), `a.txt\nnotes\nother\nshared\npulled\n${lines({ 11: "user" })}`);
});

test("runs that overlap can each be undone", async (w) => {
  const { sh, end } = await w.hold();
  sh("echo 1 > first");
  const second = await w.work("echo 2 > second");
  const first = await end();
  await w.ok("undo", second.id);
  assert.equal(w.sh("ls"), "a.txt\nfirst\n");
  await w.ok("undo", first.id);
  assert.equal(w.sh("ls"), "a.txt\n");
});

test("a conflict delivers nothing, and keeps the work for apply", async (w) => {
  const { sh, end } = await w.hold("--verify", "true");
  sh("echo worker > a.txt; echo 1 > new");
  w.write("a.txt", "user\n");
  const run = await end();
  assert.deepEqual([run.code, run.error.kind, run.applied, run.checks], [1, "conflict", false, []]);
  assert.match(run.error.message, /"a\.txt"/);
  assert.equal(w.sh("ls -A; cat a.txt"), ".git\na.txt\nuser\n");
  await w.ok("clean");
  w.sh("git checkout -q a.txt");
  await w.ok("apply", run.id);
  assert.equal(w.sh("cat a.txt new"), "worker\n1\n");
});

test("a conflict in a later round takes the earlier ones back", async (w) => {
  const script =
    `if [ -e first ]; then echo worker > a.txt; touch ../waiting; until [ -e ../go ]; do sleep 0.01; done
    else touch first; fi`;
  const done = w.work(script, "--verify", "false", "--rounds", "2");
  await until("the second round has written", () => exists(join(w.root, "waiting")));
  w.sh("echo user > a.txt; touch ../go");
  const run = await done;
  assert.deepEqual([run.error.kind, paths(run), w.sh("ls")], ["conflict", ["a.txt", "first"], "a.txt\n"]);
});

for (
  const [what, script, reason] of [
    ["a stash", "echo two > a.txt; git stash -q", /in a stash/],
    [
      "another branch",
      "git switch -qc fix; echo two > a.txt; git commit -qam fix; git switch -q -",
      /branch "fix"/,
    ],
    ["an earlier commit", "git reset -q --hard HEAD~1", /does not descend/],
    ["a branch of the user's", "git switch -q old", /switched to the branch "old"/],
  ] as const
) {
  test(`a worker that leaves ${what} fails, and nothing is delivered`, async (w) => {
    w.sh("git branch old; echo 1 > b; git add b; git commit -qm b; echo mine > notes");
    const before = [tree(w.repo), w.gitState()];
    const run = await w.work(`${script}; touch new`);
    assert.deepEqual(
      [run.status, run.error.kind, tree(w.repo), w.gitState()],
      ["failed", "git_state", ...before],
    );
    assert.match(run.error.message, reason);
    await w.ok("clean");
    if (what !== "a stash") return;
    assert.equal(
      w.sh(`git fetch -q ${run.dir}/commits.bundle refs/stash; git show FETCH_HEAD:a.txt`),
      "two\n",
    );
  });
}

test("a worker may commit on a new branch of its own", async (w) => {
  const run = await w.work("git switch -qc fix; echo two > a.txt; git commit -qam fix");
  assert.deepEqual([run.status, w.read("a.txt"), w.sh("git branch --list fix")], ["completed", "two\n", ""]);
});

test("discarding the user's work gets a warning, and clean spares its only copy", async (w) => {
  w.sh("echo mine > a.txt; echo mine > notes");
  const run = await w.work("git reset -q --hard; git clean -qfd");
  assert.match(said(run), /uncommitted work was destroyed.*"a\.txt", "notes"/);
  await w.ok("clean");
  await w.ok("undo", run.id);
  assert.equal(w.sh("cat a.txt notes"), "mine\nmine\n");
});

test("our SIGKILL leaves the checkout as it was, and the work for apply", async (w) => {
  w.sh("echo mine > a.txt; echo mine > notes");
  const before = tree(w.repo);
  const id = await w.killedAfter("git reset -q --hard; git clean -qfd; echo 1 > new");
  assert.deepEqual(tree(w.repo), before);
  await w.ok("clean");
  assert.deepEqual(paths(await w.ok("diff", id)), ["a.txt", "new", "notes"]);
  await w.refuses(["undo", id], /not in the checkout/);
  await w.ok("apply", id);
  assert.equal(w.sh("ls; cat a.txt"), "a.txt\nnew\none\n");
  await w.ok("undo", id);
  assert.deepEqual(tree(w.repo), before);
});

test("a run that is killed in its second round goes in or out as a whole", async (w) => {
  const script =
    `if [ -e first ]; then echo three > a.txt; else touch first; echo two > a.txt; ${w.done}; exit; fi`;
  const id = await w.killedAfter(script, "--verify", "false", "--rounds", "2");
  assert.equal(w.read("a.txt"), "two\n");
  await w.ok("apply", id);
  assert.equal(w.sh("ls; cat a.txt"), "a.txt\nfirst\nthree\n");
  await w.ok("undo", id);
  assert.equal(w.sh("git status --porcelain"), "");
});

test("a file that the user edits after a kill is a conflict, as its base is unknown", async (w) => {
  const id = await w.killedAfter("echo worker >> a.txt");
  w.write("a.txt", "user\none\n");
  await w.refuses(["apply", id], /conflict.*"a\.txt"/);
});

test("a reading run delivers nothing, and lists what it tried", async (w) => {
  const run = await w.work("echo two > a.txt", "--read-only");
  assert.deepEqual([paths(run), run.applied, w.read("a.txt")], [["a.txt"], false, "one\n"]);
  assert.match(said(run), /wrote in its view/);
  assert.doesNotMatch(said(await w.work("touch a.txt; git status", "--read-only")), /wrote/);
});

test("the checks' writes arrive, but for those that would destroy something or run later", async (w) => {
  w.sh("echo data > .gitignore; echo 1 > data; echo mine > notes");
  const check = "echo X > new; touch report .envrc; rm data; echo > notes";
  const run = await w.work("echo x > new", "--verify", check);
  assert.deepEqual([run.status, paths(run)], ["completed", ["new"]]);
  assert.match(said(run), /held back: .*\.envrc.*data.*notes|held back: .*notes/);
  assert.equal(w.sh("ls -A; cat new notes"), ".git\n.gitignore\na.txt\ndata\nnew\nnotes\nreport\nX\nmine\n");
});

test("a patch that adds a secret is not delivered unasked", async (w) => {
  w.env.SERVICE_TOKEN = "tok-8f3b1c9d2e7a4f60";
  const run = await w.work(`echo ${w.env.SERVICE_TOKEN} > config`);
  assert.deepEqual([run.error.kind, w.sh("ls")], ["secret", "a.txt\n"]);
  assert.match(run.error.message, /"config"/);
  await w.ok("apply", run.id);
  assert.equal(w.sh("ls"), "a.txt\nconfig\n");
});

test("outside git, a run is delivered and undone too", async (w) => {
  w.sh("rm -rf .git");
  const run = await w.work("echo two > a.txt; echo 1 > new");
  assert.deepEqual([paths(run), w.read("a.txt")], [["a.txt", "new"], "two\n"]);
  await w.ok("undo", run.id);
  assert.equal(w.sh("ls; cat a.txt"), "a.txt\none\n");
});

test("a large file, a locked directory and a name that is not UTF-8 arrive whole, for any user", async (w) => {
  w.sh("truncate -s 51M old; git add old; git commit -qm old");
  w.dropRoot();
  const script = `head -c 52M /dev/zero > big; echo 1 >> old; mkdir -p "$(printf 'caf\\351')" locked
    echo 1 > "$(printf 'caf\\351/\\377')"; echo 1 > locked/f; chmod 0 locked/f locked`;
  const run = await w.work(script);
  assert.deepEqual([run.status, run.view], ["completed", "private"]);
  assert.equal(
    w.sh("chmod u+r locked/f; stat -c %s big old; cat caf*/* locked/f; chmod 0 locked/f"),
    `${52 << 20}\n${(51 << 20) + 2}\n1\n1\n`,
  );
  w.sh("chmod 600 locked/f");
  await w.ok("undo", run.id);
  assert.equal(w.sh("git status --porcelain"), "");
});

test("directories that are allowed are bound through, and are no part of the change", async (w) => {
  w.sh("mkdir shared");
  const { sh, end } = await w.hold("--allow-write", "shared");
  sh("echo 1 > shared/f; echo 1 > new");
  assert.equal(w.read("shared/f"), "1\n");
  assert.deepEqual(paths(await end()), ["new"]);
});

test("a worker that may reach localhost is told that its servers cannot see the edits", async (w) => {
  await w.work("", "--allow-net", "localhost");
  assert.match(w.called.stdin, /cannot see your edits/);
});

for (
  const [when, prepare, ...flags] of [
    ["it is asked to", () => {}, "--in-place"],
    ["it has full access", () => {}, "--full-access"],
    ["the store lies in the checkout", (w) => w.store = w.env.DELEGATE_HOME = join(w.repo, ".git/store")],
    ...Deno.uid() === 0
      ? [["a file has another owner", (w) => w.sh("chown 1234 a.txt; git update-index --refresh")]]
      : [],
  ] as const
) {
  test(`a run works in place when ${when}`, async (w) => {
    prepare(w);
    const run = await w.work("echo two >> a.txt", ...flags);
    assert.deepEqual([run.view, paths(run), w.read("a.txt")], ["in_place", ["a.txt"], "one\ntwo\n"]);
  });
}

test("a run works in place when something is mounted in the checkout", async (w) => {
  w.succeeds("echo two > a.txt");
  const script = `mkdir disk; mount -t tmpfs tmpfs disk; ${executables}/delegate run x --json`;
  const { stdout } = await w.run(join(w.system, "unshare"), ["-rm", "sh", "-c", script]);
  assert.deepEqual([JSON.parse(stdout).view, w.read("a.txt")], ["in_place", "two\n"]);
});

test("doctor says which a run gets, and how to get the view", async (w) => {
  const doctor = async () => JSON.parse((await w.run("delegate", ["doctor", "--json"])).stdout);
  assert.equal((await doctor()).view, "private");
  w.env.DELEGATE_HOME = join(w.repo, "store");
  const { view, findings } = await doctor();
  assert.equal(view, "in_place");
  assert.match(findings.find(({ id }) => id === "view").fix, /Set DELEGATE_HOME/);
});

for (const [when, asThen] of [
  ["in the middle of a delivery", "true"],
  ["before the first delivered file", "rm -f many/*"],
]) {
  test(`a kill ${when} leaves a run that undo and apply complete`, async (w) => {
    const count = 3000;
    w.does(`mkdir many; cd many; seq ${count} | xargs touch\n${w.done}`);
    const { child, done } = w.start("delegate", ["run", "do it"]);
    // A poll from here would be too slow to catch it.
    w.sh(`timeout 60 sh -c 'until [ -e many ]; do :; done'; kill -KILL ${child.pid}`);
    await done;
    w.sh(asThen);
    await w.ok("undo", "last");
    assert.equal(w.sh("ls -A"), ".git\na.txt\n");
    await w.ok("apply", "last");
    assert.equal(tree(w.repo).size, count + 1);
  });
}

test("Ctrl-C while git makes the patch does not cost the run its changes", async (w) => {
  // It signals our process group, as a terminal does.
  const signal = `mkdir ${w.tmp}/$1 2> /dev/null && kill -s INT -- -$PPID`;
  // A second import would stumble on what the first has left.
  const imports = `fast-import) [ -e ${w.tmp}/$1 ] && exit 9; ${signal};;`;
  w.write(
    "../bin/git",
    `#!/bin/sh\ncase $1 in ${imports} diff-tree) ${signal};; esac\nexec ${w.system}/git "$@"\n`,
    0o755,
  );
  w.does(`echo two > a.txt\n${w.done}`);
  const { stdout } = await w.run(join(w.system, "setsid"), [
    join(executables, "delegate"),
    "run",
    "x",
    "--json",
  ]);
  const { error, changes } = JSON.parse(stdout);
  assert.deepEqual([error, changes, w.read("a.txt")], [null, [{ path: "a.txt", kind: "modified" }], "two\n"]);
});
