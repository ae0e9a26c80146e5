import assert from "node:assert/strict";
import { join } from "node:path";
import { Scratch } from "./scratch.ts";

/** Runs a test file of its own, on the scratch PATH. It may use `needs` and `Scratch`. */
function runTestFile(machine: Scratch, body, env = {}) {
  const file = machine.write(
    "inner_test.js",
    `import { needs } from "${import.meta.resolve("./programs.ts")}";
     import { Scratch } from "${import.meta.resolve("./scratch.ts")}";
     ${body}`,
  );
  const config = join(import.meta.dirname!, "../../deno.json");
  return machine.deno(["test", "-A", "--no-check", "--cached-only", "--config", config, file], env);
}

Deno.test("a scratch PATH has git and node, but not an agent CLI that is installed beside them", async () => {
  await using machine = new Scratch();
  machine.write("../system/claude", "#!/bin/sh\n", 0o755);
  const { stdout } = await runTestFile(
    machine,
    `Deno.test("look", async () => {
      await using scratch = new Scratch();
      console.log(scratch.sh("for p in git node claude; do command -v $p >/dev/null && echo has $p; done; :"));
    });`,
  );
  assert.deepEqual(stdout.match(/has \w+/g), ["has git", "has node"]);
});

Deno.test("a test that lacks a program is skipped with the install command, and fails in CI", async () => {
  await using machine = new Scratch();
  machine.hide("tmux");
  const body = `needs(["git", "tmux"])("panes", () => {});`;
  const local = await runTestFile(machine, body);
  assert.equal(local.code, 0, local.stderr);
  assert.match(local.stdout, /panes \(needs tmux: .* install tmux\) \.\.\. ignored/);
  assert.match((await runTestFile(machine, body, { CI: "true" })).stdout, /panes .* FAILED/);
});

Deno.test("after dropRoot, file modes bind", async () => {
  await using scratch = new Scratch();
  scratch.write("locked.txt", "secret", 0o000);
  scratch.dropRoot();
  const { stdout, stderr } = await scratch.run("/bin/sh", ["-c", "cat a.txt locked.txt"]);
  assert.equal(stdout, "one\n");
  assert.match(stderr, /Permission denied/);
});
