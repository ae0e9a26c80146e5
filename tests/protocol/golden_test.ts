// The protocol's golden cases, run on installed skills as their callers run them.
import assert from "node:assert/strict";
import { join } from "node:path";
import { readJson, Scratch } from "../support/scratch.ts";
import { assertSubset } from "./world.ts";

const CASES = readJson(join(import.meta.dirname!, "../fixtures/delegate-cases.json"));

function check(run, expect, dir) {
  assert.equal(run.code, expect.exit, run.stdout + run.stderr);
  if ("stdout" in expect) assert.equal(run.stdout, expect.stdout);
  if (expect.stdout_json) assertSubset(JSON.parse(run.stdout), expect.stdout_json);
  const prefix = expect.stdout_prefix ?? "";
  assert.equal(run.stdout.slice(0, prefix.length), prefix);
  for (const text of expect.stdout_contains ?? []) assert.ok(run.stdout.includes(text), run.stdout);
  for (const text of expect.stdout_excludes ?? []) assert.ok(!run.stdout.includes(text), run.stdout);
  for (const text of expect.stderr_contains ?? []) assert.ok(run.stderr.includes(text), run.stderr);
  for (const [file, content] of Object.entries(expect.file_json ?? {})) {
    const path = file.startsWith("$") ? JSON.parse(run.stdout)[file.slice(1)] : join(dir, file);
    assertSubset(readJson(path), content, file);
  }
}

Deno.test("the golden cases pass on the installed scripts", async (t) => {
  await using scratch = new Scratch();
  const installed = await scratch.run("delegate", ["install", "--all", "--dir", scratch.repo]);
  assert.equal(installed.code, 0, installed.stderr);
  assert.equal(CASES.length, 51);
  scratch.env = { PATH: scratch.system, HOME: scratch.home };
  for (const [at, template] of CASES.entries()) {
    await t.step(template.name, async () => {
      const dir = join(scratch.root, `case${at}`);
      Deno.mkdirSync(dir);
      const { script, args, env, stdin, files, expect } = JSON.parse(
        JSON.stringify(template).replaceAll("{tmp}", dir),
      );
      for (const [name, text] of Object.entries(files)) scratch.write(`../case${at}/${name}`, text);
      const skill = script.includes("imagegen") ? "delegate-imagegen" : "delegate-chore";
      const path = join(scratch.repo, at % 2 ? ".agents" : ".claude", "skills", skill, "scripts", script);
      check(
        await scratch.run(join(scratch.system, "bash"), [path, ...args], { env, stdin, cwd: dir }),
        expect,
        dir,
      );
    });
  }
});
