// The five scripts as the skill installs them.
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { readText } from "../support/scratch.ts";
import { PaneWorld, test } from "./world.ts";

const mode = (path) => Deno.statSync(path).mode! & 0o777;

test("the installed scripts run the whole flow, in a place with spaces and quotes", async () => {
  await using world = new PaneWorld();
  world.env.TMPDIR = dirname(world.write("../it's #{a} tmp/.keep", ""));
  assert.equal((await world.run("delegate", ["install", "tmux-ai", "--dir", "."])).code, 0);
  const scripts = join(world.repo, ".claude/skills/tmux-ai/scripts");
  const call = (name, ...args) => world.run(join(scripts, `${name}.sh`), args);
  for (const name of ["spawn", "send", "watch", "wait-ready", "read"]) {
    const { code, stdout, stderr } = await call(name);
    assert.deepEqual([code, stdout], [1, ""]);
    assert.match(stderr, /^Usage: /);
  }

  const spawned = await call("spawn", world.main, "-vl10");
  const [pane, dir] = spawned.stdout.split("\n");
  assert.deepEqual([spawned.code, spawned.stdout, spawned.stderr], [0, `%1\n${dir}\n`, ""]);
  assert.match(dir, /tmp\/ai-collab\/\d{8}-\d{6}-\d+$/);
  assert.equal(world.tmux("display-message", "-p", "-t", pane, "#{pane_height} #{pane_left}"), "10 0");
  assert.deepEqual([dirname(dir), dir, join(dir, "session.env")].map(mode), [0o700, 0o700, 0o600]);
  assert.match(
    readText(join(dir, "session.env")),
    /^MAIN_PANE=%0\nSUB_PANE=%1\nSESSION_DIR=.*\nSCRIPTS=.*\n$/,
  );
  assert.equal(world.sh(`. ./session.env; echo "$SESSION_DIR|$SCRIPTS"`, dir), `${dir}|${scripts}\n`);

  assert.equal((await call("send", pane, "echo", "-e", "--json", "--help", "$((6*7));")).code, 0);
  assert.equal((await call("wait-ready", pane, "^--json.* 4\\(2\\)", "5", "0.1", "0")).code, 0);
  assert.match((await call("read", pane)).stdout, /^--json --help 42\n/m);
  await call("send", pane, `touch "${dir}/done"`);
  assert.deepEqual(await world.notices(1), [`[AI_DONE] ${dir}`]);
  assert.match((await call("pane", "list")).stdout, /^%1 +done /);
});

test("spawn splits the named pane to the right, not the focused one, and takes no focus", async () => {
  await using world = new PaneWorld();
  const focused = world.open();
  world.tmux("select-window", "-t", focused);
  const { pane } = await world.session();
  assert.equal(
    world.tmux("display-message", "-p", "-t", pane, "#{window_id} #{pane_top} #{pane_active}"),
    "@0 0 0",
  );
});

test("a missing pane or a failed split is an error with tmux's reason", async () => {
  await using world = new PaneWorld();
  for (const args of [["spawn"], ["send", "hi"], ["read"], ["wait-ready", "x"], ["watch", "."]]) {
    const { code, stdout, stderr } = await world.pane(args[0], "%99", ...args.slice(1));
    assert.deepEqual([code, stdout], [1, ""]);
    assert.match(stderr, /can't find pane: %99/);
  }
  world.tmux("resize-window", "-t", world.main, "-x", "2", "-y", "2");
  const { code, stdout, stderr } = await world.pane("spawn", world.main);
  assert.deepEqual([code, stdout, world.sh("ls ../tmp/ai-collab")], [1, "", ""]);
  assert.match(stderr, /no space for new pane/);
});

test("outside tmux, or with its server gone, the error says which", async () => {
  await using world = new PaneWorld();
  for (const args of [["spawn", "%0"], ["run", "task"], ["list"]]) {
    const { code, stderr } = await world.run("delegate", ["pane", ...args], { env: { TMUX: "" } });
    assert.equal(code, 1);
    assert.match(stderr, /not inside tmux.*start tmux/);
  }
  const gone = await world.run("delegate", ["pane", "list"], { env: { TMUX: `${world.root}/gone,0,0` } });
  assert.match(gone.stderr, /the server that TMUX names is gone/);
});

test("wait-ready ignores old output and the command's own echo, and takes fractions", async () => {
  await using world = new PaneWorld();
  const pane = world.open();
  await world.ok("send", pane, "echo READY");
  await world.ok("wait-ready", pane, "READY", "10", "0.05", "0");
  await world.ok("send", pane, "true READY");
  const { code, stderr } = await world.pane("wait-ready", pane, "READY", "0.3", "0.1");
  assert.deepEqual([code, stderr], [1, `Timeout: 'READY' not found in pane ${pane} after 0.3s\n`]);
  assert.match((await world.pane("wait-ready", pane, "[")).stderr, /invalid keyword "\["/);
  assert.match((await world.pane("wait-ready", pane, "x", "soon")).stderr, /invalid timeout "soon"/);
});

test("read gives the screen plus history, trimmed and squeezed", async () => {
  await using world = new PaneWorld();
  const pane = world.open("sh", "-c", "seq 300; printf 'a  \\n\\n\\n\\n\\033[1mb\\033[0m'; exec cat");
  await world.shows(pane, /^b/m);
  assert.match(await world.ok("read", pane, "10"), /^246\n[\d\n]*300\na\n\nb\n$/);
  assert.match(await world.ok("read", pane), /^156\n/);
});

test("where the shared directory is not ours alone, a private one stands in", async () => {
  await using world = new PaneWorld();
  world.sh("mkdir -m 777 ../tmp/ai-collab");
  const { dir } = await world.session();
  assert.equal(dirname(dir), join(world.tmp, `ai-collab-${Deno.uid()}`));
});

test("delegate pane lists its commands", async () => {
  await using world = new PaneWorld();
  assert.match(await world.ok(), /^ {2}run [^]*^ {2}wait-ready /m);
  assert.match((await world.pane("nope")).stderr, /unknown pane command "nope": use one of run, /);
});

test("run reports a CLI that is missing or exits at once, and leaves nothing behind", async () => {
  await using world = new PaneWorld();
  assert.match((await world.pane("run", "--agent", "codex", "task")).stderr, /codex was not found on PATH/);
  world.write("../bin/codex", "#!/bin/sh\necho bad config >&2; sleep 0.1; exit 1\n", 0o755);
  const { code, stderr } = await world.pane("run", "--agent", "codex", "task");
  assert.equal(code, 1);
  assert.match(stderr, /exited before it was ready: bad config/);
  assert.deepEqual([world.tmux("list-panes", "-a", "-F", "#D"), world.sh("ls ../tmp/ai-collab")], ["%0", ""]);
});
