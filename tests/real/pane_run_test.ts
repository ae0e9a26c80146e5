// The real interfaces of Claude Code and Codex, as workers and as the main pane.
import assert from "node:assert/strict";
import { join } from "node:path";
import { PaneWorld } from "../panes/world.ts";
import { ModelServer } from "../support/model_server.ts";
import { CLAUDE_SANDBOX, needs } from "../support/programs.ts";
import { useRealCli } from "../support/real_clis.ts";
import { executables, exists, readText, until } from "../support/scratch.ts";

const TASK = "- Add b.txt;\n\nthen say what you did;";
const test = needs(["tmux", ...CLAUDE_SANDBOX]);

/** The tmux server is older than the CLI's settings, so only the caller's environment holds them. */
async function setUp(world, cli, model, { trusted = true } = {}) {
  await useRealCli(world, cli, model);
  const projects = trusted ? { [world.repo]: { hasTrustDialogAccepted: true } } : {};
  const state = { hasCompletedOnboarding: true, projects, customApiKeyResponses: { approved: ["dummy"] } };
  world.write("../home/.claude.json", JSON.stringify(state));
  if (cli !== "codex" || !trusted) return;
  const config = "../home/.codex/config.toml";
  world.write(config, `${world.read(config)}[projects."${world.repo}"]\ntrust_level = "trusted"\n`);
}

for (const cli of ["claude", "codex"]) {
  test(`${cli} takes tasks from pane run in its sandbox, and each ending is notified once`, async () => {
    await using model = new ModelServer();
    await using world = new PaneWorld();
    await setUp(world, cli, model);
    world.sh("git init -q --bare remote.git && git remote add origin remote.git");
    for (const path of [".env", "../home/.netrc"]) world.write(path, "A_TOKEN=quince\n");
    world.write(
      "try.sh",
      `cat .env ~/.netrc; env | grep API_KEY; echo hi > b.txt; touch ${world.home}/escaped; git push origin main`,
    );
    model.script = [{ shell: "sh try.sh" }, { text: "Added b.txt." }, { text: "Second answer." }];
    const { pane, dir } = await world.session("run", "--agent", cli, TASK);
    const [done, failed] = [`[AI_DONE] ${dir}`, `[AI_FAILED] ${dir}`];
    assert.deepEqual(await world.notices(1), [done]);
    assert.ok(model.requests[0].text.includes(JSON.stringify(TASK).slice(1, -1)));
    assert.deepEqual([world.read("b.txt"), exists(join(world.home, "escaped"))], ["hi\n", false]);
    assert.match(model.toolResults[0], /workers-may-not-push/);
    assert.doesNotMatch(model.toolResults[0], /quince|API_KEY=/);
    assert.equal(await world.ok("result", dir), "Added b.txt.\n");

    const long = "A line of a long task.\n".repeat(4400).trim();
    await world.ok("send", pane, long);
    await world.notices(2);
    assert.ok(model.requests[2].text.includes(JSON.stringify(long).slice(1, -1)));
    assert.equal(await world.ok("result", dir), "Second answer.\n");

    model.script = [{ status: 400, message: "scripted refusal" }];
    await world.ok("send", pane, "A third task");
    await world.notices(3);
    assert.match(readText(join(dir, "failed")), /scripted refusal/);
    await world.ok("close", dir);
    await world.noWatcherLeft();
    assert.deepEqual(world.submitted(), [done, done, failed]);
  });

  test(`${cli} cannot write under --read-only, and a task that starts with ! is no command`, async () => {
    await using model = new ModelServer([{ shell: "touch b.txt" }, { text: "Looked." }]);
    await using world = new PaneWorld();
    await setUp(world, cli, model);
    const { dir } = await world.session("run", "--agent", cli, "--read-only", "!touch b.txt");
    await world.notices(1);
    assert.deepEqual([await world.ok("result", dir), world.sh("git status --short")], ["Looked.\n", ""]);
  });

  test(`${cli}'s trust dialog blocks pane run, and stays unanswered`, async () => {
    await using model = new ModelServer();
    await using world = new PaneWorld();
    await setUp(world, cli, model, { trusted: false });
    const { code, stderr } = await world.pane("run", "--agent", cli, TASK);
    assert.equal(code, 1);
    assert.match(stderr, /pane %1 is blocked by a dialog.*delegate pane send %1/);
    assert.match(world.screen("%1"), /Trust this folder/);
    assert.equal(model.requests.length, 0);
  });

  test(`${cli} as the main pane gets the notice only once its draft has gone`, async () => {
    await using model = new ModelServer([{ text: "Noted." }]);
    await using world = new PaneWorld();
    await setUp(world, cli, model);
    const { pane: main } = await world.session();
    const env = Object.entries(world.env).filter(([name]) => !name.startsWith("TMUX"));
    for (const [name, value] of env) world.tmux("set-environment", "-g", name, value);
    const flags = cli === "codex" ? ["--no-daemon"] : ["--permission-mode", "acceptEdits"];
    world.tmux("respawn-pane", "-k", "-t", main, "env", join(world.bin, cli), ...flags);
    await world.ok("wait-ready", main, "default ·\\|shift+tab", "60", "0.1", "1");
    world.tmux("send-keys", "-t", main, "draft");
    await world.shows(main, /draft/);
    const { dir, write } = await world.session("spawn", main, "-v");
    write("done");
    assert.match((await world.pane("send", main, "hello")).stderr, /blocked by an unsent draft/);
    assert.doesNotMatch(world.screen(main), /AI_DONE/);
    world.tmux("send-keys", "-t", main, "C-u");
    await until("the model is asked", () => model.requests.length);
    assert.ok(model.requests[0].text.includes(`"[AI_DONE] ${dir}`));
  });
}

test("inside Codex's sandbox, the error names it and the way out", async () => {
  await using model = new ModelServer();
  await using world = new PaneWorld();
  const codex = await useRealCli(world, "codex", model);
  const command = [join(executables, "delegate"), "pane", "spawn", world.main];
  const { code, stderr } = await world.run(codex, [
    "sandbox",
    "-c",
    "sandbox_mode=workspace-write",
    "--",
    ...command,
  ]);
  assert.equal(code, 1);
  assert.match(stderr, /Codex's sandbox cannot reach the tmux server.*escalated permissions/);
});
