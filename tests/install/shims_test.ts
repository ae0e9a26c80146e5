import assert from "node:assert/strict";
import { join } from "node:path";
import { checkout, readSkillFiles } from "../../tools/checkout.ts";
import { generatedFiles } from "../../tools/generate.ts";
import { pinnedDeno } from "../../src/install/versions.ts";
import { pluginFiles } from "../../tools/plugin.ts";
import { installed } from "../support/programs.ts";
import { executables, exists, isAlive, readJson, readText, Scratch, until } from "../support/scratch.ts";

const RELAY = ".claude/skills/codex-delegate/scripts/relay.mjs";
const READER = ".claude/skills/delegate-chore/scripts/read-json.sh";
const node = installed("node")!;

/** Runs one shim of each kind, with nothing but `s.bin` on PATH. */
async function expectWorking(s, relay, reader, PATH = s.bin) {
  const help = await s.run(node, [relay, "--help"], { env: { PATH } });
  assert.match(help.stdout, /--brief/, help.stderr);
  const read = await s.run("/bin/bash", [reader, ".a"], { env: { PATH }, stdin: '{"a": "b c"}' });
  assert.deepEqual([read.code, read.stdout], [0, "b c\n"], read.stderr);
}

Deno.test("a fresh clone runs the committed bundle on deno or npx, or says how to install", async () => {
  await using s = new Scratch();
  await s.run("delegate", ["install", "--all"]);
  await expectWorking(s, RELAY, READER);
  s.sh("git add . && git commit -qm skills && git -c core.autocrlf=true clone -q . ../clone");
  const [relay, reader] = [RELAY, READER].map((path) => join(s.root, "clone", path));
  for (const [program, script] of [[node, relay], ["/bin/bash", reader]]) {
    const { code, stderr } = await s.run(program, [script], { env: { PATH: s.bin } });
    assert.equal(code, 3);
    assert.match(stderr, /delegate install/);
  }
  s.write(
    "../bin/npx",
    `#!/bin/sh\n[ "$2" = deno@${pinnedDeno} ] && shift 2 && exec "${Deno.execPath()}" "$@"\n`,
    0o755,
  );
  await expectWorking(s, relay, reader);
  s.sh(`rm ../bin/npx && ln -s "${Deno.execPath()}" ../bin/deno`);
  await expectWorking(s, relay, reader);
});

Deno.test("a skill folder copied by itself runs on the delegate on PATH", async () => {
  await using s = new Scratch();
  s.sh(
    `mkdir -p .claude/skills && cp -R "${checkout}"/skills/codex-delegate "${checkout}"/skills/delegate-chore .claude/skills`,
  );
  await expectWorking(s, RELAY, READER, executables);
});

for (const signal of ["SIGTERM", "SIGKILL"] as const) {
  Deno.test(`${signal} to relay.mjs ends the worker`, async () => {
    await using s = new Scratch();
    await s.run("delegate", ["install", "codex-delegate"]);
    s.worker("codex", 'echo $$ > "$SCRATCH/pid"; exec sleep 60');
    const { child, done } = s.start(node, [RELAY], { stdin: "Fix it." });
    const file = join(s.root, "pid");
    const pid = await until("the worker runs", () => exists(file) && Number(readText(file)));
    assert.equal(s.call("codex").env.DELEGATE_SCRIPT, undefined);
    child.kill(signal);
    await until("the worker is gone", () => !isAlive(pid));
    assert.equal((await done).code, signal === "SIGTERM" ? 143 : 137);
  });
}

Deno.test("skills/ is what `deno task generate` writes", () => {
  assert.deepEqual(readSkillFiles(), generatedFiles());
  for (const [path, text] of pluginFiles()) {
    assert.equal(Deno.readTextFileSync(new URL(`../../${path}`, import.meta.url)), text, path);
  }
});

Deno.test("the npm package is built with the Deno that it depends on", () => {
  assert(readJson(join(checkout, "package.json")).scripts.prepare.includes(` deno@${pinnedDeno} `));
});
