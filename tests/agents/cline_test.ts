import assert from "node:assert/strict";
import { readJson, Scratch } from "../support/scratch.ts";

const RESULT = `echo '{"type":"run_result","finishReason":"completed","text":"Done."}'`;
const relay = (scratch, ...flags) =>
  scratch.run("relay", ["--implementer", "cline", ...flags], { stdin: "Go." });

for (const path of [".clinerules/hooks/TaskStart", ".cline/hooks/TaskStart", ".cline/plugins/own.js"]) {
  Deno.test(`cline is not started on a project with ${path}, unless that is approved`, async () => {
    await using scratch = new Scratch();
    scratch.worker("cline", RESULT);
    scratch.write(path, "");
    scratch.write("sub/a.txt", "");
    const { code, stderr } = await relay(scratch, "--plan", "--cd", "sub");
    assert.deepEqual([code, scratch.call("cline")], [2, undefined]);
    assert.match(stderr, /would run the code in .*--approve/);
    assert.equal((await relay(scratch, "--approve")).code, 0);
  });
}

Deno.test("a reading cline keeps the user's settings, and loses its shell and editor", async () => {
  await using scratch = new Scratch();
  scratch.worker("cline", RESULT);
  const own = { telemetryOptOut: true, disabledTools: ["skills"] };
  scratch.write("../home/.cline/data/settings/global-settings.json", JSON.stringify(own));
  assert.equal((await relay(scratch, "--plan", "--auto-approve", "true")).code, 2);
  await relay(scratch, "--plan");
  const { telemetryOptOut, disabledTools } = readJson(scratch.call("cline")!.env.CLINE_GLOBAL_SETTINGS_PATH);
  assert.deepEqual(
    [telemetryOptOut, disabledTools.slice(0, 3)],
    [true, [
      "skills",
      "run_commands",
      "editor",
    ]],
  );
});
