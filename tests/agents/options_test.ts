// The settings that only some CLIs have, and the files of theirs that we may not read.
import assert from "node:assert/strict";
import { checkSupport } from "../../src/agents/support.ts";
import { agents } from "../../src/agents/table.ts";
import { needs } from "../support/programs.ts";
import { Scratch } from "../support/scratch.ts";
import { subjects, World } from "./world.ts";

const testAsUser = needs(Deno.uid() === 0 ? ["unshare"] : []);

for (
  const [key, options, pattern] of [
    ["codex", { planMode: true }, /Codex has no planMode setting/],
    ["codex", { constructor: true }, /Codex has no constructor setting/],
    ["codex", { trustHooks: "no" }, /trustHooks: its type must be boolean/],
    ["codex", { sandbox: "read-only" }, /read-only contradicts write access/],
    ["vibe", { disabledTools: ["bash", "--trust"] }, /must not start with -/],
  ]
) {
  Deno.test(`agent ${key}, refuses ${JSON.stringify(options)}`, async () => {
    await using scratch = new Scratch();
    const settings = { cwd: scratch.repo, env: scratch.env, access: "write", options };
    assert.throws(() => checkSupport(agents[key], settings), pattern);
  });
}

for (
  const [key, path, flags] of [
    ["claude", ".claude/settings.json", []],
    ["cursor", ".cursor/cli-config.json", []],
    ["cline", ".cline/data/settings/global-settings.json", ["--read-only"]],
  ]
) {
  testAsUser(`agent ${key}, does not start without the user's own rules`, async () => {
    await using world = new World({ ...subjects.find((subject) => subject.key === key), door: "run" });
    world.succeeds();
    world.dropRoot();
    world.write(`../home/${path}`, "{}", 0o000);
    const { code, said } = await world.send(flags);
    assert.deepEqual([code, world.called], [1, undefined], said);
    assert.match(said, /cannot read the rules in/);
  });
}
