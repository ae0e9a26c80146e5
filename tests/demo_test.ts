import assert from "node:assert/strict";
import { join } from "node:path";
import { listNames } from "../src/system/files.ts";
import { ModelServer } from "./support/model_server.ts";
import { fetchCli, useRealCli } from "./support/real_clis.ts";
import { Scratch } from "./support/scratch.ts";

/** Runs the demo for a user whose home is the scratch one, and who has no sandbox programs. */
async function runDemo(user: Scratch, args: string[] = []) {
  await fetchCli("claude");
  user.hide("bwrap", "socat");
  const script = join(import.meta.dirname!, "demo.ts");
  return await user.deno(["run", "-A", "--cached-only", script, ...args]);
}

Deno.test("the demo fixes the test in round two, shows the diff, undoes it, runs a best-of, and touches nothing of the user's", async () => {
  await using user = new Scratch();
  user.worker("claude", "exit 1");
  const { code, stdout, stderr } = await runDemo(user);
  assert.equal(code, 0, stdout + stderr);
  assert.match(
    stdout,
    /scripted server.*completed.*M median\.mjs.*check passed.*attempts: claude \(checks_failed\), claude\n.*Undone.*--short\n M a\.txt\n\n.*--best-of.*claude:haiku +failed.*\* \w+ +claude:sonnet +completed/s,
  );
  assert.match(stdout, /^\+ +const sorted = .*a - b/m);
  assert.equal(user.call("claude"), undefined);
  assert.deepEqual([...listNames(user.home), ...listNames(user.tmp)], [".gitconfig"]);
});

Deno.test("demo --live uses the user's own CLI and login, and fails if the test still does", async () => {
  await using model = new ModelServer(
    Array(2).fill({ report: { status: "completed", report_markdown: "I see nothing wrong." } }),
  );
  await using user = new Scratch();
  await useRealCli(user, "claude", model);
  const { code, stdout, stderr } = await runDemo(user, ["--live"]);
  assert.equal(code, 1, stdout + stderr);
  assert.match(stdout, /I see nothing wrong.*check failed/s);
  assert.doesNotMatch(stdout, /scripted/);
  assert.ok(!model.requests[0].body.tools.some(({ name }) => name === "Bash"));
});

Deno.test("the demo refuses an unknown option in one line", async () => {
  await using user = new Scratch();
  const { code, stderr } = await runDemo(user, ["--lve"]);
  assert.equal(code, 2);
  assert.match(stderr, /^demo: unknown option: --lve.*\n$/);
});
