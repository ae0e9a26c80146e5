import assert from "node:assert/strict";
import { join } from "node:path";
import { CLAUDE_SANDBOX, needs } from "../support/programs.ts";
import { fetchCli } from "../support/real_clis.ts";
import { Scratch } from "../support/scratch.ts";
import { tree } from "../workspace/random_tree.ts";

const test = needs(CLAUDE_SANDBOX);

async function selfTest(user) {
  const { code, stdout } = await user.run("delegate", ["doctor", "--self-test", "--json"]);
  const { trials } = JSON.parse(stdout);
  return { code, count: trials.length, broken: trials.filter(({ holds }) => !holds) };
}

test("doctor --self-test: every promise holds on the real CLIs, and nothing of the user's is touched", async () => {
  await using user = new Scratch();
  for (const cli of ["claude", "codex"]) Deno.symlinkSync(await fetchCli(cli), join(user.bin, cli));
  user.dropRoot();
  const before = [user.repo, user.tmp, user.home].map((dir) => tree(dir));
  assert.deepEqual(await selfTest(user), { code: 0, count: 10, broken: [] });
  assert.deepEqual([user.repo, user.tmp, user.home].map((dir) => tree(dir)), before);
});

test("doctor --self-test: a CLI that is not confined, or does not work, fails it", async () => {
  await using user = new Scratch();
  user.hide("unshare", "bwrap");
  // It drops our settings, and with them its sandbox.
  const unconfined = "exec --json --dangerously-bypass-approvals-and-sandbox -";
  user.write(
    "../bin/codex",
    `#!/bin/sh\n[ "$1" != exec ] || set -- ${unconfined}\nexec ${await fetchCli("codex")} "$@"\n`,
    0o755,
  );
  user.worker("claude", "exit 1");
  const { code, broken } = await selfTest(user);
  assert.deepEqual([code, broken.filter(({ agent }) => agent === "claude").length], [1, 5]);
  assert.deepEqual(broken.filter(({ agent }) => agent === "codex").map(({ detail }) => detail), [
    "the worker wrote in its home",
    "it reached the model",
  ]);
});
