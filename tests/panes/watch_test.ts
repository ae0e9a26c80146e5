import assert from "node:assert/strict";
import { join } from "node:path";
import { readText, until } from "../support/scratch.ts";
import { PaneWorld, test } from "./world.ts";

/** Attaches a client from another pane, and returns that pane, whose status line shows tmux's messages. */
async function attach(world) {
  world.tmux(
    "new-session",
    "-d",
    "-s",
    "viewer",
    "-x",
    "200",
    "-y",
    "51",
    `TMUX= tmux -S ${world.socket} attach -t '$0'`,
  );
  await until("the client is attached", () => world.tmux("list-clients"));
  return "viewer:";
}

test("each task is notified once, and the watcher ends with its pane", async () => {
  await using world = new PaneWorld();
  const { pane, dir } = await world.session();
  await world.ok("send", pane, `echo first > ${dir}/output.md; touch ${dir}/done; echo > ${dir}/done`);
  await world.notices(1);
  assert.equal(await world.ok("result", dir), "first\n");
  await world.ok("send", pane, `echo second on screen; touch ${dir}/done`);
  await world.notices(2);
  assert.match(await world.ok("result", pane), /^second on screen$/m);
  await world.ok("send", pane, "exit");
  await world.noWatcherLeft();
  assert.deepEqual(world.submitted(), [`[AI_DONE] ${dir}`, `[AI_DONE] ${dir}`]);
});

test("a worker that finishes and exits at once is done", async () => {
  await using world = new PaneWorld();
  const { pane, dir } = await world.session();
  await world.ok("send", pane, `touch ${dir}/done; exit`);
  await world.notices(1);
  await world.noWatcherLeft();
  assert.deepEqual(world.submitted(), [`[AI_DONE] ${dir}`]);
});

test("a dead pane gives AI_FAILED with the reason, and the watcher exits", async () => {
  await using world = new PaneWorld();
  const { pane, dir } = await world.session();
  world.tmux("kill-pane", "-t", pane);
  assert.deepEqual(await world.notices(1), [`[AI_FAILED] ${dir}`]);
  assert.match(readText(join(dir, "failed")), /pane %1 ended before/);
  await world.noWatcherLeft();
  const { code, stderr } = await world.pane("result", dir);
  assert.equal(code, 1);
  assert.match(stderr, /^failed: the worker's pane/);
});

test("a passed deadline gives AI_FAILED, and a later task gets a new watcher", async () => {
  await using world = new PaneWorld();
  world.env.DELEGATE_PANE_TIMEOUT = "1s";
  const { pane, dir } = await world.session();
  assert.deepEqual(await world.notices(1), [`[AI_FAILED] ${dir}`]);
  assert.equal(readText(join(dir, "failed")), "the deadline of 1s passed\n");
  await world.noWatcherLeft();
  await world.ok("send", pane, `touch ${dir}/done`);
  assert.equal((await world.notices(2))[1], `[AI_DONE] ${dir}`);
});

test("the watcher ends with the main pane", async () => {
  await using world = new PaneWorld();
  await world.session();
  await until("the watcher runs", () => world.watchers().length);
  world.tmux("kill-pane", "-t", world.main);
  await world.noWatcherLeft();
});

for (const [obstacle, clearingKey] of [["draft", "C-u"], ["dialog", "n"]]) {
  test(`a ${obstacle} in the main pane holds the notice back until it clears`, async () => {
    await using world = new PaneWorld();
    const { dir, write } = await world.session();
    const viewer = await attach(world);
    if (obstacle === "dialog") await world.openDialog(world.main);
    else world.tmux("send-keys", "-t", world.main, "half a thought");
    await world.shows(world.main, /proceed|thought/);
    const before = world.screen(world.main);
    write("output.md", "The report.\n");
    write("done");
    await world.shows(viewer, /\[AI_DONE\] .* \(held until/);
    assert.equal(await world.ok("result", dir), "The report.\n");
    assert.deepEqual([world.screen(world.main), world.submitted()], [before, []]);
    world.tmux("send-keys", "-t", world.main, clearingKey);
    assert.deepEqual(await world.notices(1), [`[AI_DONE] ${dir}`]);
  });
}

test("watch serves any directory once, and does not repeat a session's own watcher", async () => {
  await using world = new PaneWorld();
  const { pane, dir, write } = await world.session();
  const byHand = [dir, world.repo].map((watched) => world.ok("watch", world.main, watched, "5"));
  await until("all three watch", () => world.watchers().length === 3);
  write("done");
  await byHand[0];
  await world.notices(1);
  world.write("done", "");
  await byHand[1];
  world.tmux("kill-pane", "-t", pane);
  await world.noWatcherLeft();
  assert.deepEqual(world.submitted(), [`[AI_DONE] ${dir}`, `[AI_DONE] ${world.repo}`]);
});

test("list shows sessions, and close ends one quietly and keeps its result", async () => {
  await using world = new PaneWorld();
  const { pane, dir, write } = await world.session();
  await world.ok("send", pane, "echo partial work");
  await world.shows(pane, /^partial work/m);
  assert.deepEqual(JSON.parse(await world.ok("list", "--json")), [
    { pane, agent: null, dir, state: "running", reason: null },
  ]);
  write("session.env", `SUB_PANE=${world.main}\n`);
  await world.ok("close", dir);
  await world.noWatcherLeft();
  assert.equal(world.tmux("list-panes", "-a", "-F", "#{pane_id}"), world.main);
  assert.deepEqual([await world.ok("list", "--json"), world.submitted()], ["[]\n", []]);
  assert.match(await world.ok("result", dir), /^partial work$/m);
  assert.match((await world.pane("close", world.main)).stderr, /"%0" is no session's/);
});

for (const [deafMs, early] of [["120", "flush"], ["1000", "flush"], ["0", "dialog"]]) {
  test(`a main pane that meets a paste with "${early}" for ${deafMs} ms gets the notice once`, async () => {
    await using world = new PaneWorld();
    const { pane, submitted } = await world.openTui(deafMs, early);
    const viewer = await attach(world);
    world.write("done", "");
    const watching = world.ok("watch", pane, world.repo);
    if (early === "dialog") {
      await world.shows(viewer, /held until/);
      world.tmux("send-keys", "-t", pane, "n");
    }
    await watching;
    assert.deepEqual(submitted().map((text) => text.trimEnd()), [`[AI_DONE] ${world.repo}`]);
  });
}
