import assert from "node:assert/strict";
import { join } from "node:path";
import { useRealCli } from "../support/real_clis.ts";
import { executables, Scratch } from "../support/scratch.ts";

async function env(scratch, options = {}) {
  const { code, stdout, stderr } = await scratch.run("delegate", ["env", "--json"], options);
  assert.equal(code, 0, stderr);
  return JSON.parse(stdout);
}

function assertHas(found, wanted) {
  assert.deepEqual(found, { ...found, ...wanted });
}

Deno.test("env describes a plain checkout, the same from a subdirectory, and touches nothing", async () => {
  await using scratch = new Scratch();
  scratch.write("deep/er/b.txt", "b\n");
  const listing = () => scratch.sh("ls -lAR --full-time .");
  const before = listing();
  const found = await env(scratch);
  assert.deepEqual(found, {
    root: scratch.repo,
    linkedWorktree: false,
    codexWorktree: false,
    branch: "main",
    detached: false,
    operation: null,
    gitWritable: true,
    reason: null,
    codexSandbox: false,
    networkDisabled: false,
    finish: "commit",
    advice: "Commit on main.",
  });
  assert.deepEqual(await env(scratch, { cwd: join(scratch.repo, "deep/er") }), found);
  assert.equal(listing(), before);
});

Deno.test("env knows a linked worktree, also through a symlink, and warns against a second", async () => {
  await using scratch = new Scratch();
  scratch.sh("git worktree add -q -b topic '../my tree' && ln -s 'my tree' ../link");
  const cwd = join(scratch.root, "link");
  assertHas(await env(scratch, { cwd }), {
    root: join(scratch.root, "my tree"),
    linkedWorktree: true,
    codexWorktree: false,
    branch: "topic",
    finish: "commit",
  });
  assert.match((await scratch.run("delegate", ["env"], { cwd })).stdout, /linked; do not create another/);
  assertHas(await env(scratch), { linkedWorktree: false });
});

Deno.test("env does not take a submodule for a linked worktree", async () => {
  await using scratch = new Scratch();
  scratch.sh(
    "git clone -q . ../library && git -c protocol.file.allow=always submodule -q add ../library lib",
  );
  const cwd = join(scratch.repo, "lib");
  assertHas(await env(scratch, { cwd }), { root: cwd, linkedWorktree: false, branch: "main" });
});

Deno.test("env asks for a branch on a detached HEAD, but not in the middle of a rebase", async () => {
  await using scratch = new Scratch();
  scratch.sh("git switch -q --detach");
  assertHas(await env(scratch), { branch: null, detached: true, finish: "create_branch" });
  scratch.sh("git switch -q main && git rebase -q --root --exec false || :");
  assertHas(await env(scratch), { detached: true, operation: "rebase", finish: "resolve" });
});

Deno.test("env names the branch of a repository with no commit", async () => {
  await using scratch = new Scratch();
  scratch.sh("git init -q -b trunk ../fresh");
  assertHas(await env(scratch, { cwd: join(scratch.root, "fresh") }), { branch: "trunk", finish: "commit" });
});

Deno.test("env hands a detached worktree of the Codex app to the user", async () => {
  await using scratch = new Scratch();
  const [usual, moved] = [join(scratch.home, ".codex/worktrees/ab12/repo"), join(scratch.root, "moved")];
  scratch.sh(`git worktree add -q --detach ${usual} && git worktree add -q --detach ${moved}`);
  assertHas(await env(scratch, { cwd: moved }), { codexWorktree: false, finish: "create_branch" });
  scratch.write(".git/worktrees/moved/codex-thread.json", '{"version":1,"ownerThreadId":"t"}');
  for (const cwd of [usual, moved]) {
    const found = await env(scratch, { cwd });
    assertHas(found, { linkedWorktree: true, codexWorktree: true, finish: "hand_off" });
    assert.match(found.advice, /^Commit .*"Create branch" or "Hand off to local".*branch name.*PR text/);
  }
  scratch.sh("git switch -q -c topic", usual);
  assertHas(await env(scratch, { cwd: usual }), { finish: "commit" });
});

Deno.test("env says why there is no repository", async () => {
  await using scratch = new Scratch();
  assertHas(await env(scratch, { cwd: scratch.tmp }), {
    root: null,
    detached: false,
    reason: "not in a git repository",
    finish: "report",
  });
  scratch.write(".git/config", "[broken\n");
  assert.match((await env(scratch)).reason, /bad config/);
  scratch.hide("git");
  assert.equal((await env(scratch)).reason, "git is not on PATH");
});

Deno.test("env ignores the repository that a calling git hook names", async () => {
  await using scratch = new Scratch();
  scratch.sh("git init -q -b other ../other");
  assertHas(await env(scratch, { env: { GIT_DIR: join(scratch.root, "other/.git") } }), { branch: "main" });
});

Deno.test("env sees git metadata that file modes protect", async () => {
  await using scratch = new Scratch();
  scratch.dropRoot();
  for (const dir of [".git", ".git/objects"]) {
    scratch.sh(`chmod a-w ${dir}`);
    const found = await env(scratch);
    scratch.sh(`chmod u+w ${dir}`);
    assertHas(found, { gitWritable: false, finish: "report" });
  }
});

Deno.test("env shows a directory's name as text, and refuses an argument", async () => {
  await using scratch = new Scratch();
  const cwd = join(scratch.root, "a\x1b[2Jb");
  Deno.renameSync(scratch.repo, cwd);
  assert.match((await scratch.run("delegate", ["env"], { cwd })).stdout, /a␛\[2Jb/);
  const { code, stderr } = await scratch.run("delegate", ["env", "elsewhere"], { cwd });
  assert.equal(code, 2);
  assert.match(stderr, /no arguments.*"elsewhere"/);
});

Deno.test("env in the real Codex sandbox agrees with what git can do there", async () => {
  await using scratch = new Scratch();
  const codex = await useRealCli(scratch, "codex", { url: "http://127.0.0.1:1" });
  const managed = join(scratch.home, ".codex/worktrees/ab12/repo");
  scratch.sh(`git worktree add -q --detach ${managed}`);
  const cases = [
    [scratch.repo, "sandbox_mode=read-only", { networkDisabled: true, finish: "escalate" }],
    [scratch.repo, "sandbox_mode=workspace-write", { networkDisabled: true, finish: "escalate" }],
    [scratch.repo, "sandbox_workspace_write.network_access=true", { networkDisabled: false }],
    [scratch.repo, `sandbox_workspace_write.writable_roots=["${scratch.repo}/.git"]`, { finish: "commit" }],
    [managed, "sandbox_mode=workspace-write", { gitWritable: false, finish: "hand_off" }],
  ];
  for (const [cwd, setting, wanted] of cases) {
    const { code, stdout, stderr } = await scratch.run(codex, [
      ...["sandbox", "-c", "sandbox_mode=workspace-write", "-c", setting, "--"],
      ...["sh", "-c", '"$0" env --json && git commit -q --allow-empty -m try', join(executables, "delegate")],
    ], { cwd });
    assert.ok(stdout, stderr);
    assertHas(JSON.parse(stdout), { root: cwd, codexSandbox: true, gitWritable: code === 0, ...wanted });
  }
});
