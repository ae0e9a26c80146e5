// `delegate run --verify` with the real CLIs.
import assert from "node:assert/strict";
import { join } from "node:path";
import { useRealCli } from "../support/real_clis.ts";
import { executables } from "../support/scratch.ts";
import { realWorld, WORKERS } from "./world.ts";

const report = (text) => ({ report: { status: "completed", report_markdown: `## Summary\n${text}` } });
const CHECK = "! touch ~/outside && tr a-z A-Z < b.txt && echo x >> log.txt && grep -q right b.txt";
const SCRIPT = [
  { shell: "echo quince > b.txt" },
  report("Medlar."),
  { shell: "echo right > b.txt" },
  report("Fixed."),
];
const run = (
  cli,
) => ["run", "Write b.txt.", "--agent", cli, "--verify", CHECK, "--rounds", "2", "--timeout", "60s"];

for (const [cli, test] of WORKERS) {
  test(`real ${cli}: a failed check is fixed in a second round of the same session`, async () => {
    await using world = await realWorld(cli, SCRIPT);
    const { scratch, model } = world;
    // Codex's own sandbox must do.
    if (cli === "codex") scratch.hide("bwrap", "socat");
    const { code, stdout, stderr } = await scratch.run("delegate", [...run(cli), "--json"]);
    assert.equal(code, 0, stdout + stderr);
    const { checks, changes, attempts, summary } = JSON.parse(stdout);
    assert.deepEqual(
      [checks[0].exitCode, summary, changes],
      [0, "Fixed.", [{
        path: "b.txt",
        kind: "added",
      }]],
    );
    assert.deepEqual(attempts.map(({ sessionId }) => sessionId), Array(2).fill(attempts[0].sessionId));
    assert.match(model.requests[2].text, /Medlar.*QUINCE/s);
    assert.equal(scratch.read("log.txt"), "x\nx\n");
  });
}

Deno.test("real codex as the caller: where no sandbox can nest, --verify is refused before the worker", async () => {
  await using world = await realWorld("claude", SCRIPT);
  const codex = await useRealCli(world.scratch, "codex", world.model);
  const within = ["sandbox", "-c", "sandbox_mode=workspace-write", "--", join(executables, "delegate")];
  const { code, stderr } = await world.scratch.run(codex, [...within, ...run("claude")]);
  assert.deepEqual([code, world.model.requests.length], [2, 0], stderr);
  assert.match(stderr, /cannot start.*escalated permissions.*--verify-unsandboxed/s);
});
