// A worker that cannot work is never paid for, and one that can does not reach git's own files.
import assert from "node:assert/strict";
import { join } from "node:path";
import { assertSubset } from "../protocol/world.ts";
import { CLAUDE_SANDBOX, needs } from "../support/programs.ts";
import { DONE, realWorld, REPORTED } from "./world.ts";

const test = needs(CLAUDE_SANDBOX);

/** Runs a command as on a machine that refuses user namespaces. */
const noNamespaces = ({ scratch }) => ({
  within: [
    join(scratch.system, "bwrap"),
    "--dev-bind",
    "/",
    "/",
    "--unshare-user",
    "--disable-userns",
    "--uid",
    "1000",
  ],
});

test("real codex: a sandbox that cannot start fails the run before any request", async () => {
  await using w = await realWorld("codex", [REPORTED]);
  const error = { kind: "sandbox_unavailable", message: /allow unprivileged user namespaces/ };
  assertSubset(await w.delegate(["run", "Review.", "--read-only"], noNamespaces(w)), { code: 1, error });
  const options = noNamespaces(w);
  options.within[0] = Deno.realPathSync(options.within[0]);
  w.scratch.hide("bwrap");
  assertSubset((await w.relay([], options)).result, { status: "failed", failure: error });
  assert.equal(w.model.requests.length, 0);
});

test("real claude: with no sandbox it gets file tools and the fix, and a relay fails first", async () => {
  await using w = await realWorld("claude", [REPORTED]);
  assert.equal((await w.relay([], noNamespaces(w))).result.failure.kind, "sandbox_unavailable");
  assert.equal(w.model.requests.length, 0);
  assertSubset(await w.delegate(["run", "Fix."], noNamespaces(w)), {
    status: "completed",
    enforcedBy: /file tools only/,
    warnings: { 0: /could run no command.*user namespaces/ },
  });
  assert.ok(!w.model.requests[0].body.tools.some(({ name }) => name === "Bash"));
});

for (const flags of [[], ["--worktree"], ["relay"]]) {
  test(`real claude: its shell cannot write git's own files (${flags})`, async () => {
    const commands = [
      "git branch -D feature",
      "git stash pop",
      "rm -rf .git",
      "echo x > new",
    ];
    await using w = await realWorld("claude", [
      ...commands.map((shell) => ({ shell })),
      flags[0] === "relay" ? DONE : REPORTED,
    ]);
    w.scratch.sh("git branch feature; echo stashed > a.txt; git stash -q");
    const { changes } = flags[0] === "relay"
      ? (await w.relay()).result
      : await w.delegate(["run", "Tidy.", ...flags]);
    assert.ok(changes.some(({ path }) => path === "new"), w.model.toolResults.join("\n"));
    assert.equal(
      w.scratch.sh("git fsck; git branch --list feature; git stash list | wc -l"),
      "  feature\n1\n",
    );
  });
}
