import assert from "node:assert/strict";
import { join } from "node:path";
import { executables, exists } from "../support/scratch.ts";
import { tree } from "../workspace/random_tree.ts";
import { lines, test } from "./restore_world.ts";

test("undo keeps earlier, staged and later edits, and apply brings the run's back", async (w) => {
  w.write("f", lines());
  w.sh("git add f; git commit -qm f");
  w.write("f", lines({ 1: "staged" }));
  w.sh("git add f");
  await w.work("sed -i.bak s/^6/worker/ f; rm f.bak; chmod +x f; mkdir -p x/y; echo new > x/y/z");
  w.write("f", lines({ 1: "staged", 6: "worker", 12: "later" }));
  const git = w.gitState();
  await w.ok("undo", "last");
  assert.deepEqual(tree(w.repo).get("f"), { kind: "file", bytes: lines({ 1: "staged", 12: "later" }) });
  assert.equal(exists(join(w.repo, "x")), false);
  await w.refuses(["undo", "last"], /not in the checkout/);
  await w.ok("apply", "last");
  assert.deepEqual(
    [w.read("f"), w.read("x/y/z")],
    [lines({ 1: "staged", 6: "worker", 12: "later" }), "new\n"],
  );
  assert.equal(w.gitState(), git);
  await w.refuses(["apply", "last"], /in the checkout already/);
});

test("undo names every conflict and changes nothing; a file already put back is none", async (w) => {
  w.sh("echo old > gone; printf 'a\\0' > bin");
  await w.work("echo two > a.txt; echo new > added; echo ok > fine; rm gone; printf 'b\\0' > bin");
  w.sh("echo mine > a.txt; echo mine >> added; echo mine > gone; printf 'c\\0' > bin");
  await w.refuses(["undo", "last"], /: "a.txt", "added", "bin", "gone"\. Nothing was changed/);
  w.sh("echo one > a.txt; rm added gone; printf 'b\\0' > bin");
  const { changes } = await w.ok("undo", "last");
  assert.deepEqual(changes.map(({ path }) => path), ["bin", "fine", "gone"]);
});

test("undo writes nothing through a link, nor over a directory with other files", async (w) => {
  w.sh("mkdir d ../outside; echo 1 > d/old; echo 2 > e; echo '*.log' > .gitignore; echo 3 > ../outside/new");
  await w.work("rm d/old e; echo 3 > d/new; mkdir e; echo 4 > e/f");
  w.sh("rm -r d; ln -s ../outside d; echo precious > e/x.log");
  await w.refuses(["undo", "last"], /"d\/old", "e"/);
  assert.deepEqual([...tree(join(w.root, "outside")).keys()], ["new"]);
});

test("a write that fails takes back those before it", async (w) => {
  w.sh("mkdir z; echo 1 > z/f; echo 2 > b; mkdir c; echo 3 > c/f");
  await w.work("echo two > a.txt; echo two > z/f; echo new > added; rm -r b c; mkdir b; echo 4 > b/f");
  w.sh("chmod 555 z");
  w.dropRoot();
  await w.refuses(["undo", "last"], /cannot write "z\/f".*nothing was changed/);
  w.sh("chmod 755 z");
  await w.ok("undo", "last");
  assert.equal(w.sh("cat a.txt z/f b c/f"), "one\n1\n2\n3\n");
});

test("an undo killed half-way leaves whole files, and either command finishes the job", async (w) => {
  const names = Array.from({ length: 600 }, (_, at) => `m/${1000 + at}`);
  for (const name of names) w.write(name, "old\n");
  const before = tree(w.repo);
  await w.work("for f in m/*; do echo new > $f; done");
  const after = tree(w.repo);
  for (const [command, wanted] of [["apply", after], ["undo", before]]) {
    const { child, done } = w.start("delegate", ["undo", "last"]);
    for (const end = Date.now() + 30_000; w.read(names[0]) !== "old\n";) assert.ok(Date.now() < end);
    child.kill("SIGKILL");
    await done;
    assert.ok(names.every((name) => /^(old|new)\n$/.test(w.read(name))));
    assert.equal(w.sh("git status --porcelain"), "?? m/\n");
    // On a busy machine the undo may have ended before the kill, and is then refused.
    await w.run("delegate", [command, "last"]);
    assert.deepEqual(tree(w.repo), wanted);
  }
});

test("a killed delivery's staging folder goes with the next run or refusal, and a live one stays", async (w) => {
  const leave = (name) => w.write(`.delegate-restore-${name}/.gitignore`, "*\n");
  const left = () => w.sh("ls -A").match(/(?<=^\.delegate-restore-).*/gm);
  leave("live");
  using guard = Deno.openSync(join(w.repo, ".delegate-restore-live/.gitignore"));
  guard.lockSync(true);
  leave("dead");
  await w.work("echo two > a.txt");
  assert.deepEqual(left(), ["live"]);
  leave("dead");
  assert.match((await w.run("delegate", ["apply", "last"])).stderr, /in the checkout already/);
  assert.deepEqual(left(), ["live"]);
  await w.ok("undo", "last");
  w.sh("mkdir .delegate-restore-empty");
  assert.match((await w.run("delegate", ["undo", "last"])).stderr, /not in the checkout/);
  assert.deepEqual(left(), ["live"]);
});

test("of several undos at once, one does the work", async (w) => {
  await w.work("echo two > a.txt");
  const ends = await Promise.all([1, 2, 3, 4].map(() => w.run("delegate", ["undo", "last"])));
  assert.deepEqual([ends.map(({ code }) => code).sort(), w.read("a.txt")], [[0, 2, 2, 2], "one\n"]);
});

test("running runs are refused, and so are those that overlapped in place", async (w) => {
  const { end } = await w.hold("--in-place");
  for (const command of ["undo", "apply"]) await w.refuses([command, "last"], /still running/);
  const second = await w.work("echo two > a.txt", "--in-place");
  const first = await end();
  for (const { id } of [first, second]) await w.refuses(["undo", id], /cannot be told apart/);
});

test("a file too large to keep stops undo, unless it is left out on purpose", async (w) => {
  await w.work("echo two > a.txt; truncate -s 51M big", "--in-place");
  assert.match((await w.run("delegate", ["diff", "last"])).stderr, /not in the patch: "big"/);
  assert.match((await w.run("delegate", ["undo", "last"])).stderr, /"big".*--skip-unsaved/);
  assert.equal(w.read("a.txt"), "two\n");
  assert.deepEqual((await w.ok("undo", "last", "--skip-unsaved")).warnings.at(-1), 'left out: "big"');
  assert.deepEqual([w.read("a.txt"), exists(join(w.repo, "big"))], ["one\n", true]);
});

test("diff gives a pipe the exact patch, and a terminal no escape of the worker's", async (w) => {
  w.sh("cp -a . ../copy");
  await w.work(`printf 'caf\\351\\r\\n\\033]0;x\\007\\n' > a.txt; printf '\\0\\1' > bin; ln -s a.txt link`);
  const delegate = join(executables, "delegate");
  w.sh(`${delegate} diff last | git -C ../copy apply`);
  assert.deepEqual(tree(join(w.root, "copy")), tree(w.repo));
  assert.match(atob((await w.ok("diff", "last")).patchBase64), /\+caf\xe9\r\n/);
  if (Deno.build.os !== "linux") return;
  const shown = (env) => w.sh(`${env} script -qec '${delegate} diff last' /dev/null`);
  assert.match(shown("TERM=xterm"), /\x1b\[31m-one\x1b\[0m/);
  assert.doesNotMatch(shown("TERM=xterm NO_COLOR=1"), /[\x1b\x07]|literal/);
  assert.match(shown("NO_COLOR=1"), /\+␛\]0;x␇/);
});
