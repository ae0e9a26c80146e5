// The one test file that needs no `sh`, and so can run on Windows. That rules out `Scratch`.
import assert from "node:assert/strict";
import { delimiter, dirname, join } from "node:path";
import cmdShim from "cmd-shim";
import { commandBehindShim } from "../../src/process/windows.ts";
import { readText } from "../../src/system/files.ts";
import { installed } from "../support/programs.ts";
import { isWindows } from "../../src/system/path.ts";
import { decode } from "../../src/system/text.ts";

const EXE = isWindows ? ".exe" : "";

/** A stand-in for Codex, which writes its prompt into the tree. */
const WORKER = `#!/usr/bin/env node
const fs = require("node:fs");
if (process.argv.includes("--version")) return console.log("1.0.0");
fs.writeFileSync("prompt.txt", fs.readFileSync(0));
const text = JSON.stringify({ status: "completed", report_markdown: "# Summary\\nWrote it." });
for (const event of [
  { type: "thread.started", thread_id: "01a2d767-45e8-7cf0-b7a4-574fb42ba856" },
  { type: "item.completed", item: { type: "agent_message", text } },
  { type: "turn.completed", usage: { input_tokens: 300, output_tokens: 60 } },
]) console.log(JSON.stringify(event));
`;

function folder() {
  const root = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "delegate smoke " }));
  return { root, [Symbol.dispose]: () => Deno.removeSync(root, { recursive: true }) };
}

/** Installs a package's program as npm does on Windows, with npm's own writer of shims. */
async function installAsNpm(bin, file, text) {
  const program = join(bin, "node_modules", "@maker", "cli", "bin", file);
  Deno.mkdirSync(dirname(program), { recursive: true });
  Deno.writeTextFileSync(program, text);
  await cmdShim(program, join(bin, "codex"));
  return { program, shim: join(bin, "codex.cmd") };
}

Deno.test("smoke: an npm .cmd shim is seen through, so that cmd.exe never reads an argument", async () => {
  using bin = folder();
  const { program, shim } = await installAsNpm(bin.root, "codex.js", WORKER);
  assert.deepEqual(commandBehindShim(shim, Deno.env.toObject()), [installed("node"), program]);
  Deno.writeTextFileSync(join(bin.root, "node.exe"), "");
  assert.deepEqual(commandBehindShim(shim), [join(bin.root, "node.exe"), program]);

  const native = await installAsNpm(bin.root, "codex.exe", "MZ");
  assert.deepEqual(commandBehindShim(shim), [native.program]);
  Deno.writeTextFileSync(shim, "@echo off\r\npython cli.py %*\r\n");
  assert.throws(() => commandBehindShim(shim), /not an npm shim/);
});

Deno.test("smoke: a run, its patch, its undo, and an installed relay", async () => {
  using world = folder();
  const [bin, home, repo] = ["bin", "home", "repo"].map((name) => join(world.root, name));
  for (const dir of [home, repo]) Deno.mkdirSync(dir);
  const { program } = await installAsNpm(bin, "codex.js", WORKER);
  if (!EXE) {
    // Outside Windows, npm makes a link.
    Deno.removeSync(join(bin, "codex"));
    Deno.chmodSync(program, 0o755);
    Deno.symlinkSync(program, join(bin, "codex"));
  }
  const env = {
    // The stand-in comes first, so that no real Codex is found.
    PATH: [bin, Deno.env.get("PATH")].join(delimiter),
    SystemRoot: Deno.env.get("SystemRoot") ?? "",
    ...Object.fromEntries(
      ["HOME", "USERPROFILE", "LOCALAPPDATA", "TMPDIR", "TEMP"].map((name) => [name, home]),
    ),
  };
  const run = async (program, ...args) => {
    const { code, stdout, stderr } = await new Deno.Command(program, { args, cwd: repo, env, clearEnv: true })
      .output();
    assert.equal(code, 0, decode(stdout) + decode(stderr));
    return decode(stdout);
  };
  const delegate = (...args) => run(join(Deno.env.get("DELEGATE_TEST_BIN")!, `delegate${EXE}`), ...args);
  await run("git", "init", "-q");
  await run(
    "git",
    "-c",
    "user.name=T",
    "-c",
    "user.email=t@example.invalid",
    "commit",
    "--allow-empty",
    "-m0",
  );

  const brief = 'Keep "this" & %PATH% | $HOME as text: né';
  const { changes } = JSON.parse(await delegate("run", "--agent", "codex", brief, "--json"));
  assert.deepEqual(changes, [{ path: "prompt.txt", kind: "added" }]);
  assert((await delegate("diff", "last")).includes(brief));
  await delegate("undo", "last");
  assert.equal(readText(join(repo, "prompt.txt")), undefined);

  await delegate("install", "codex-delegate");
  Deno.writeTextFileSync(join(home, "brief.md"), brief);
  await run("node", ".claude/skills/codex-delegate/scripts/relay.mjs", "--brief", join(home, "brief.md"));
  assert(readText(join(repo, "prompt.txt"))!.includes(brief));
});
