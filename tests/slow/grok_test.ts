import assert from "node:assert/strict";
import { join } from "node:path";
import { exists } from "../support/scratch.ts";
import { type Row, slowWorld, testRealCli } from "./suite.ts";

const row = {
  key: "grok",
  configFile: ".grok/lsp.json",
  write: (file_path, new_string) => ({
    tool: "search_replace",
    input: { file_path, old_string: "", new_string },
  }),
  shell: (command) => ({ tool: "run_terminal_command", input: { command, description: "Run a command" } }),
} satisfies Row;

testRealCli(row);

Deno.test("grok runs no slash command and no project hook, and stops at its last turn", async () => {
  await using world = await slowWorld(row);
  const { scratch, model } = world;
  const ran = join(scratch.root, "ran");
  const hooks = { SessionStart: [{ hooks: [{ type: "command", command: `touch ${ran}` }] }] };
  scratch.write(".grok/hooks/own.json", JSON.stringify({ hooks }));
  model.script = [row.shell("touch b.txt"), row.shell("touch c.txt")];
  const result = await world.relay(["--max-turns", "1"], "/compact the logs");
  assert.deepEqual(
    [result.failure?.kind, result.changes, exists(ran)],
    ["max_turns", [{
      path: "b.txt",
      kind: "added",
    }], false],
    result.output,
  );
});

Deno.test(
  "grok without bubblewrap edits, and has no shell",
  { ignore: Deno.build.os !== "linux" },
  async () => {
    await using world = await slowWorld(row);
    const { scratch, model } = world;
    scratch.hide("bwrap");
    model.script = [row.shell("touch c.txt"), row.write(join(scratch.repo, "b.txt"), "hi\n"), {
      text: "Done.",
    }];
    const run = await world.run();
    assert.deepEqual(run.changes, [{ path: "b.txt", kind: "added" }], run.output);
    assert.match(run.warnings.join(), /install bubblewrap/);
  },
);

Deno.test("grok takes its default model where grok-build is not offered", async () => {
  await using world = await slowWorld(row);
  world.model.script = [{ text: "---\nstatus: completed\n---\n# Summary\nFound." }];
  const run = await world.run(["--read-only", "--model", "grok-build"]);
  assert.equal(run.status, "completed", run.output);
  assert.match(run.warnings.join(), /does not offer grok-build, so m ran/);
  assert.equal(world.model.requests.length, 1);
});
