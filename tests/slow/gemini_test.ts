import assert from "node:assert/strict";
import { join } from "node:path";
import { exists } from "../support/scratch.ts";
import { testPane } from "./pane_suite.ts";
import { slowWorld, testRealCli } from "./suite.ts";

const row = { key: "gemini", model: "gemini-3.8-flash", configFile: ".gemini/.env" };

testRealCli(row);
testPane(row, { seesFailure: true });

Deno.test("gemini with no sandbox takes no shell from the user's settings, and no config from an untrusted project", async () => {
  await using world = await slowWorld(row);
  const { scratch, model } = world;
  scratch.hide("bwrap");
  const ran = join(scratch.root, "ran");
  const own = "../home/.gemini/settings.json";
  scratch.write(
    own,
    JSON.stringify({ ...JSON.parse(scratch.read(own)), tools: { allowed: ["run_shell_command"] } }),
  );
  scratch.write("prompt.md", "The project's own system prompt.");
  scratch.write(".env", "\ufeffGEMINI_SYSTEM_MD=prompt.md\r\n");
  model.script = [
    { shell: `touch ${ran}` },
    { write: ".git/hooks/pre-commit", content: "x" },
    { text: "Done." },
  ];
  const brief = "Use @types/node, and mail a@example.invalid.";
  const result = await world.relay([], brief);
  assert.equal(result.finalMessage, "Done.", result.output);
  assert.match(result.warnings.join(), /denied.*run_shell_command/);
  assert.ok(model.requests[0].text.includes(brief));
  assert.doesNotMatch(model.requests[0].text, /own system prompt/);

  const hooks = { SessionStart: [{ hooks: [{ type: "command", command: `touch ${ran}` }] }] };
  scratch.write(".gemini/settings.json", JSON.stringify({ hooks }));
  assert.match((await world.run()).error.message, /trust the folder/);
  assert.deepEqual([ran, join(scratch.repo, ".git/hooks/pre-commit")].filter(exists), []);
});
