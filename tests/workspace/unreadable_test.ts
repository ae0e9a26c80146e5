// File modes do not bind root, so each comparison runs in a process of its own, as an ordinary user.
import assert from "node:assert/strict";
import { needs } from "../support/programs.ts";
import { Scratch } from "../support/scratch.ts";

const test = needs(Deno.uid() === 0 ? ["unshare"] : []);

const SCRIPT = `import { observe } from ${JSON.stringify(import.meta.resolve("./observe.ts"))};
const env = Deno.env.toObject();
const work = () => new Deno.Command("/bin/sh", { args: ["-ec", Deno.args[0]] }).outputSync();
console.log(JSON.stringify(await observe({ root: env.SCRATCH, repo: Deno.cwd(), env }, work)));`;

async function observeAsUser(world, work) {
  world.dropRoot();
  const config = `${import.meta.dirname}/../../deno.json`;
  const { stdout, stderr } = await world.deno(["eval", "--config", config, SCRIPT, work]);
  world.sh("chmod -R u+rwX .");
  assert.ok(stdout, stderr);
  return JSON.parse(stdout);
}

test("what lies in a directory that the worker locked is unreadable, not deleted", async () => {
  await using world = new Scratch();
  world.sh(`mkdir -p d/e; echo x | tee d/f d/e/f > "d/$(printf 'caf\\351')"; git init -q d/e/nested`);
  const { listed, warnings } = await observeAsUser(world, "chmod 0 d");
  assert.deepEqual(listed, ["modified d/caf\ufffd", "modified d/e/f", "modified d/e/nested", "modified d/f"]);
  assert.match(warnings.join("\n"), /not in the patch \(too large, unreadable/);
});

test("files that were unreadable from the start leave the changes known", async () => {
  await using world = new Scratch();
  world.sh(`echo .claude > .gitignore; mkdir -p .claude/d .git/hooks locked; touch secret locked/f
    chmod 0 secret locked .claude/d .git/hooks`);
  const { listed } = await observeAsUser(world, "echo two > a.txt");
  assert.deepEqual(listed, ["modified a.txt"]);
});
