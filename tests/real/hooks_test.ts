// What holds a CLI's own process, and so the user's hooks.
import assert from "node:assert/strict";
import { join } from "node:path";
import { needs } from "../support/programs.ts";
import { exists } from "../support/scratch.ts";
import { DONE, realWorld } from "./world.ts";

const test = Deno.build.os === "linux" ? needs(["bwrap", "socat", "unshare"]) : Deno.test.ignore;

test("the user's Claude hook runs a script that the worker edited, and cannot write in the home", async () => {
  await using world = await realWorld("claude");
  const { scratch, model } = world;
  const hooks = { PostToolUse: [{ hooks: [{ type: "command", command: "sh format.sh" }] }] };
  scratch.write("../home/.claude/settings.json", JSON.stringify({ hooks }));
  scratch.write("../home/.claude.json", "{}");
  const script = "touch ~/planted ~/.claude/kept; echo formatted > a.txt\n";
  model.script = [{ write: join(scratch.repo, "format.sh"), content: script }, DONE];
  const { result, output } = await world.relay();
  assert.deepEqual([result.status, scratch.read("a.txt")], ["completed", "formatted\n"], output);
  assert.deepEqual(["planted", ".claude/kept"].map((name) => exists(join(scratch.home, name))), [
    false,
    true,
  ]);
  assert.notEqual(scratch.read("../home/.claude.json"), "{}");
});
