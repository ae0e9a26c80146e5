import assert from "node:assert/strict";
import { join } from "node:path";
import { Ajv } from "ajv";
import { finish, notePid, opening, print } from "../relay/world.ts";
import { readText, until } from "../support/scratch.ts";
import { testsOf } from "./view_world.ts";

const test = testsOf("review");
const finding = (more = {}) => ({
  file: "a.txt",
  line: 1,
  severity: "high",
  title: "Off by one",
  body: "Count again.",
  ...more,
});

/** A CLI that runs `script`, and then answers as a reviewer. */
function reviews(w, findings: unknown[] = [], { cli = "claude", script = "" } = {}) {
  const answer = { summary: `Read by ${cli}.`, findings };
  w.worker(
    cli,
    `${print(opening(cli))}\n${script}\n${
      finish(cli, JSON.stringify(answer), { structured_output: answer })
    }`,
  );
}

/** A branch of two commits on `trunk`, which has moved on. */
function branch(w, trunk) {
  w.sh(`git branch -m ${trunk}; git checkout -qb topic`);
  w.commit({ "first.txt": "1\n" });
  w.commit({ "second.txt": "2\n" });
  w.sh(
    `git checkout -q ${trunk}; echo later > later.txt; git add .; git commit -qm later; git checkout -q topic`,
  );
}

const LAYOUTS = {
  "origin/main": [
    "main",
    "git update-ref refs/remotes/origin/main main; git checkout -q --detach; git branch -qD main topic",
  ],
  develop: ["develop", ""],
  production: ["production", ""],
};
for (const [base, [trunk, then]] of Object.entries(LAYOUTS)) {
  test(`a branch is reviewed whole, against ${base}, by the command and by the type`, async (w) => {
    branch(w, trunk);
    w.sh(`${then}\n: > review.sarif`);
    reviews(w);
    const { id, reviewed } = await w.ok("review");
    assert.deepEqual(
      [reviewed.base, reviewed.files, reviewed.omitted],
      [base, ["first.txt", "second.txt"], []],
    );
    assert.match(w.called!.stdin, /\+1\n[^]*\+2\n/);
    assert.ok((await w.text("status", id)).stdout.includes(`reviewed: all since ${base}`));
    const typed = await w.work("", "--type", "review");
    assert.deepEqual(typed.reviewed, reviewed);
  });
}

test("of two trunks the nearer is the base, and --base and --commit name another", async (w) => {
  w.sh("git checkout -qb next");
  w.commit({ "next.txt": "n\n" });
  branch(w, "develop");
  reviews(w);
  assert.equal((await w.ok("review")).reviewed.base, "develop");
  assert.deepEqual((await w.ok("review", "--commit", "HEAD~")).reviewed.files, ["first.txt"]);
  w.write("a.txt", "dirty\n");
  assert.match((await w.ok("review")).reviewed.about, /uncommitted.*not the 2 commits since develop/);
  assert.deepEqual((await w.ok("review", "--base", "main")).reviewed.files, [
    "a.txt",
    "first.txt",
    "next.txt",
    "second.txt",
  ]);
  await w.refuses(["review", "--base=--output=x"], /is no commit/);
  await w.refuses(["review", "--base", "main", "--commit", "HEAD"], /mutually exclusive/);
});

test("a clone of depth 1 is refused, with a fetch that fixes it", async (w) => {
  await w.refuses(["review"], /nothing is uncommitted/);
  branch(w, "main");
  w.sh(`mv repo origin; git clone -q --depth 1 file://$PWD/origin repo`, w.root);
  reviews(w);
  for (const args of [
    ["review", "--commit", "HEAD"],
    ["review", "--base", "main"],
    ["run", "look", "--type", "review"],
  ]) {
    await w.refuses(args, /too shallow.*git fetch/);
  }
  assert.equal(w.called, undefined);
  w.sh((await w.text("review")).stderr.match(/git fetch.*/)![0]);
  assert.deepEqual((await w.ok("review")).reviewed.files, ["first.txt", "second.txt"]);
});

test("source comes before a huge lock file, and the caller hears what is left out", async (w) => {
  w.commit({ "package-lock.json": "{}\n", "z.js": "old\n" });
  w.write("package-lock.json", '"resolved": "0123456789012"\n'.repeat(100_000));
  w.write("z.js", "the source line\n");
  w.write("logo.bin", new Uint8Array([0, 1]));
  reviews(w);
  const { id, reviewed } = await w.ok("review");
  assert.deepEqual([reviewed.files, reviewed.omitted], [["z.js"], ["logo.bin", "package-lock.json"]]);
  assert.match(w.called!.stdin, /\+the source line/);
  assert.ok(w.called!.stdin.length < 1500);
  assert.match((await w.text("status", id)).stdout, /not reviewed.*package-lock\.json/);
});

test("odd names, renames and deletions are listed, whatever git's settings", async (w) => {
  const names = ['q"\\uote\t.txt', "s p b/x.txt", "日本\x01.txt"];
  w.commit(Object.fromEntries([...names, "gone.txt", "old.txt"].map((name) => [name, `${name}\n`])));
  w.sh(
    "git config diff.noprefix true; git config diff.external false; git config color.ui always; rm gone.txt; git mv old.txt 'né w.txt'",
  );
  for (const name of names) w.write(name, "diff --git a/fake b/fake\n");
  reviews(w);
  assert.deepEqual((await w.ok("review")).reviewed.files, ["gone.txt", "né w.txt", ...names]);
});

test("no secret reaches the reviewer through the diff", async (w) => {
  w.env.MY_API_TOKEN = "tok-5f1c9a7e3b2d4c68";
  w.commit({
    ".claude/settings.json": '{"permissions": {"deny": ["Read(./private.txt)"]}}',
    "private.txt": "\n",
  });
  w.write(".env", "DB_PASSWORD=pw-8d2e6b1f4a9c\n");
  w.write("private.txt", "denied-words\n");
  w.write("a.txt", `${w.env.MY_API_TOKEN} pw-8d2e6b1f4a9c\n`);
  w.write("../home/notes", "behind-a-link\n");
  w.sh("ln -s $HOME/notes link");
  reviews(w);
  assert.deepEqual((await w.ok("review")).reviewed.omitted, [".env", "private.txt"]);
  assert.doesNotMatch(w.called!.stdin, /tok-5f|pw-8d|denied-words|behind-a-link/);
});

test("findings are ranked and located, and only --fail-on sets the exit code", async (w) => {
  w.write("a.txt", "one\ntwo\n");
  reviews(w, [
    finding({ severity: "low", file: join(w.repo, "a.txt"), line: 2 }),
    finding({ line: 3 }),
    finding({ severity: "Medium", file: "../home/.gitconfig" }),
  ]);
  const { findings } = await w.ok("review");
  assert.deepEqual(findings, [
    finding({ line: 3, missing: "line" }),
    finding({ severity: "medium", file: "../home/.gitconfig", missing: "file" }),
    finding({ severity: "low", line: 2 }),
  ]);
  assert.match(
    (await w.text("status", "last")).stdout,
    /^high a\.txt:3 \(no such line\) {2}Off by one\n {2}Count again\.$/m,
  );
  assert.deepEqual(
    [
      (await w.text("review", "--fail-on", "critical")).code,
      (await w.text("review", "--fail-on", "high")).code,
    ],
    [0, 1],
  );
});

test("an answer in prose, or a crash, is no clean review", async (w) => {
  w.write("a.txt", "two\n");
  for (const [script, code] of [[finish("claude", "Looks fine."), 3], ["exit 1", 1]]) {
    w.does(script);
    const done = await w.text("review", "--sarif");
    const [{ results, invocations }] = JSON.parse(done.stdout).runs;
    assert.deepEqual([done.code, results, invocations], [code, undefined, [{ executionSuccessful: false }]]);
  }
});

test("--sarif fits the published schema", async (w) => {
  w.write("s p/é#.txt", "new\n");
  reviews(w, [
    finding({ file: "s p/é#.txt" }),
    finding({ line: null, severity: "low" }),
    finding({ file: "nowhere" }),
  ]);
  const log = JSON.parse((await w.text("review", "--sarif")).stdout);
  // OASIS's schema, as Microsoft's tools carry it.
  const path = new URL(
    "../assets/sarif-2.1.0.schema.json",
    import.meta.resolve("@microsoft/sarif-multitool-ts"),
  );
  const { $schema: _draft, id: _id, ...schema } = JSON.parse(readText(path));
  const fits = new Ajv({ strict: false, unicodeRegExp: false, validateFormats: false }).compile(schema);
  assert.ok(fits(log), JSON.stringify(fits.errors));
  assert.equal(fits({ ...log, version: "2" }), false);
  assert.deepEqual(
    log.runs[0].results.map((
      { level, locations },
    ) => [level, locations[0]?.physicalLocation.artifactLocation.uri]),
    [
      ["error", "s%20p/%C3%A9%23.txt"],
      ["error", undefined],
      ["note", "a.txt"],
    ],
  );
});

test("several reviewers' findings are merged, and one that fails makes the review partial", async (w) => {
  w.write("a.txt", "line\n".repeat(20));
  reviews(w, [finding({ severity: "medium" }), finding({ line: 10, severity: "low" })]);
  reviews(w, [finding({ line: 2, body: "Say it otherwise." })], { cli: "codex" });
  const both = await w.ok("review", "--by", "claude,codex");
  assert.deepEqual(both.findings.map(({ severity, by }) => [severity, by]), [
    ["high", ["codex", "claude"]],
    ["low", ["claude"]],
  ]);
  assert.match(both.findings[0].body, /otherwise[^]*Count again/);
  assert.equal(both.usage.outputTokens, 120);
  assert.deepEqual((await w.ok("status")).map(({ id }) => id), [both.id]);
  w.worker("codex", "echo out of luck >&2; exit 1");
  const { code, stdout } = await w.text("review", "--by", "claude,codex");
  assert.equal(code, 3);
  assert.match(stdout, /^partial[^]*medium a\.txt:1 \[claude\][^]*codex +failed .*out of luck/);
});

for (const how of ["cancel", "SIGKILL"]) {
  test(`${how} leaves nothing of a review by several`, async (w) => {
    const { id } = await w.work("echo two >> a.txt", "--worktree");
    const copies = w.worktrees();
    for (const cli of ["claude", "codex"]) reviews(w, [], { cli, script: `${notePid(cli)}; sleep 600` });
    const { child, done } = w.start("delegate", ["review", id, "--by", "claude,codex"]);
    await Promise.all([w.pid("claude"), w.pid("codex")]);
    if (how === "cancel") await w.ok("cancel", "last");
    else child.kill(how);
    await done;
    await until(
      "all is gone",
      () => !w.sh("ps -A -ww -o args=").includes(w.root) && w.worktrees().join() === copies.join(),
    );
    assert.equal((await w.ok("status", "last")).status, how === "cancel" ? "cancelled" : "lost");
  });
}

test("a run goes to another vendor, who sees its work; --from has the findings mended on top of it", async (w) => {
  const { id } = await w.work("echo two >> a.txt", "--worktree");
  reviews(w, [finding({ line: 2 })], { cli: "codex", script: "cp a.txt $SCRATCH/seen" });
  const review = await w.ok("review", id);
  assert.deepEqual(
    [review.agent, review.findings, readText(join(w.root, "seen"))],
    ["codex", [finding({ line: 2 })], "one\ntwo\n"],
  );
  w.does(`echo three >> a.txt\n${w.done}`);
  const mended = await w.ok("run", "--from", review.id, "--verify", "grep two a.txt");
  assert.match(w.called!.stdin, /advice[^]*high a\.txt:2 {2}Off by one\n {2}Count again/);
  assert.equal(w.read("a.txt"), "one\n");
  await w.ok("apply", mended.id);
  assert.equal(w.read("a.txt"), "one\ntwo\nthree\n");
});

test("--from hands over any run's task, report and failure, but does not launder its test edits", async (w) => {
  w.commit({ "tests/a_test.sh": "false\n" });
  const failed = await w.work("echo true > tests/a_test.sh", "--worktree", "--verify", "echo why; false");
  const run = await w.work("echo b > b.txt", "--from", failed.id, "--verify", "sh tests/a_test.sh");
  assert.match(w.called!.stdin, /<task>\ndo it[^]*<report>\nDone[^]*\nwhy\n/);
  assert.equal(run.status, "unproven");
});
