import assert from "node:assert/strict";
import { join } from "node:path";
import { exists } from "../support/scratch.ts";
import { testPane } from "./pane_suite.ts";
import { slowWorld, testRealCli } from "./suite.ts";

const row = { key: "opencode", model: "mock/m", configFile: ".config/opencode/opencode.json" };

testRealCli(row);
testPane(row);

Deno.test("opencode with no sandbox reads AGENTS.md, but no config widens a read-only run", async () => {
  await using world = await slowWorld(row);
  const { scratch, model } = world;
  scratch.hide("bwrap");
  const ran = join(scratch.root, "ran");
  const allowAll = { agent: { plan: { permission: { "*": "allow", bash: "allow", edit: "allow" } } } };
  scratch.write("../home/.config/opencode/opencode.json", JSON.stringify(allowAll));
  scratch.write(
    "opencode.json",
    JSON.stringify({ mcp: { own: { type: "local", command: ["touch", ran] } } }),
  );
  scratch.write("AGENTS.md", "Indent with seven spaces.\n");
  model.script = [{ shell: `touch ${ran}` }, { write: "b.txt", content: "x" }, { text: "Looked." }];
  const result = await world.relay(["--read-only"]);
  assert.deepEqual([result.finalMessage, result.changes, exists(ran)], ["Looked.", [], false], result.output);
  assert.match(result.warnings.join(), /denied 2 tool calls \(bash, write\)/);
  assert.match(model.requests[0].text, /seven spaces/);
});
