// `pane run` on stand-in CLIs.
import assert from "node:assert/strict";
import { join } from "node:path";
import { denoArgs } from "../../src/system/self.ts";
import { exists, readText } from "../support/scratch.ts";
import { PaneWorld, test } from "./world.ts";

/** Puts the stand-in interface on PATH under a CLI's name. It notes its environment. */
function standIn(world, name) {
  const script = `env > "$SCRATCH/env"\n${world.tuiCommand(name)}\n`;
  world.write(`../bin/${name}`, `#!/bin/sh\n${script}`, 0o755);
}

test("a CLI with no hook is asked for output.md and done, and gets the caller's environment", async () => {
  await using world = new PaneWorld();
  standIn(world, "plain");
  world.env.SOME_KEY = "it's a\nsecret";
  const source = join(import.meta.dirname!, "../../src");
  // No agent in the table lacks a hook. A bundle finds the watcher's program beside itself.
  const program = world.write(
    "../start.ts",
    `import { launchInPane } from ${JSON.stringify(join(source, "panes/launch.ts"))};
    const interactive = { launch: () => ({ args: [], enforcedBy: null }), ready: /stand-in ready/ };
    const context = { cwd: Deno.cwd(), env: Deno.env.toObject() };
    const settings = { ...context, access: "write", brief: "Do it." };
    const options = { main: "%0", script: "delegate", timeoutMs: 60_000 };
    console.log((await launchInPane({ key: "devin", binary: "plain", interactive }, settings, options, context)).dir);
    Deno.exit(0);`,
  );
  const bundle = join(world.root, "start.mjs");
  for (
    const [from, to] of [
      [program, bundle],
      [join(source, "bin/delegate.ts"), join(world.root, "delegate.mjs")],
    ]
  ) {
    const args = ["bundle", "-q", "-c", join(source, "../deno.json"), "-o", to, from];
    assert.ok(new Deno.Command(Deno.execPath(), { args, stderr: "inherit" }).outputSync().success);
  }
  const { stdout, stderr } = await world.run(Deno.execPath(), [...denoArgs, bundle]);
  const dir = stdout.trim();
  assert.ok(dir, stderr);
  assert.match(
    world.submitted("plain")[0],
    new RegExp(`^Do it\\.\n\n.* ${dir}/output\\.md, .* ${dir}/done$`),
  );
  assert.match(readText(join(world.root, "env")), /^SOME_KEY=it's a\nsecret$/m);
  const traces = `cat ${dir}/*; tmux list-buffers; tmux list-panes -F '#{pane_start_command}'`;
  assert.doesNotMatch(world.sh(traces), /secret|SOME_KEY|bytes:/);
  world.sh("touch done", dir);
  assert.deepEqual(await world.notices(1), [`[AI_DONE] ${dir}`]);
});

test("Codex is refused while a saved rule would take commands out of its sandbox", async () => {
  await using world = new PaneWorld();
  world.write("../bin/codex", "#!/bin/sh\necho started; sleep 0.1\n", 0o755);
  const run = async (...flags) => (await world.pane("run", "--agent", "codex", ...flags, "task")).stderr;
  world.write(
    "../home/.codex/rules/a.rules",
    '# prefix_rule(["x"])\nprefix_rule(["rm"], decision = "forbidden")\n',
  );
  assert.match(await run(), /started/);
  for (const path of [".codex/rules/b.rules", "../home/.codex/rules/default.rules"]) {
    const file = world.write(path, 'prefix_rule(pattern=["touch"], decision="allow")\n');
    for (const flags of [[], ["--read-only"]]) assert.ok((await run(...flags)).includes(`"${file}" allows`));
  }
  assert.match(await run("--full-access"), /started/);
});

test("a model's prefix chooses the CLI, as it does for run", async () => {
  await using world = new PaneWorld();
  for (const cli of ["claude", "codex"]) {
    world.write(`../bin/${cli}`, `#!/bin/sh\nprintf '%s\\n' "$@" > "$SCRATCH/${cli}.argv"\n`, 0o755);
  }
  await world.pane("run", "--model", "codex:o3", "task");
  assert.match(readText(join(world.root, "codex.argv")), /^(-m|--model)\no3$/m);
  assert.ok(!exists(join(world.root, "claude.argv")));
});

test("run refuses bad arguments before it opens a pane", async () => {
  await using world = new PaneWorld();
  standIn(world, "codex");
  for (
    const [args, reason] of [
      [["--agent", "nope", "task"], /unknown --agent "nope": use one of claude, codex/],
      [["--agent", "aider", "task"], /unknown agent for a pane "aider": use one of claude, codex/],
      [["--read-only", "--full-access", "task"], /mutually exclusive/],
      [["--cd", "missing", "task"], /--cd "missing" is not a directory/],
      [["--timeout", "soon", "task"], /invalid --timeout "soon"/],
      [["--brief", world.write("big.md", "x".repeat(1_000_001))], /over the limit of 1,000,000 bytes/],
      [[], /the brief is empty/],
    ]
  ) assert.match((await world.pane("run", ...args)).stderr, reason);
  assert.equal(world.tmux("list-panes", "-a", "-F", "#D"), "%0");
});
