import assert from "node:assert/strict";
import * as fc from "fast-check";
import { exists, until } from "../support/scratch.ts";
import { PaneWorld, test } from "./world.ts";

test("any message arrives whole, as one submission", async () => {
  await using world = new PaneWorld();
  const { pane, submitted } = await world.openTui();
  const pieces = fc.constantFrom(
    "-",
    ";",
    "\\;",
    "\n",
    " ",
    "#{pane_id}",
    "#(id)",
    "$(id)",
    "'",
    "é",
    "日本",
    "Enter",
  );
  const generated = await fc.sample(fc.array(pieces, { minLength: 4 }), { seed: 4, numRuns: 3 });
  const messages = [
    ...["one\n\ntwo\n  three", "--json", "ends in;", "0123456789".repeat(10_000)],
    "Quoting a dialog:\n❯ 1. Yes\nEnter to confirm?",
    ...generated.map((parts) => `${parts.join("")}.`),
  ];
  for (const message of messages) assert.equal(await world.ok("send", pane, "--", message), "");
  assert.deepEqual(submitted(), messages);
  assert.equal(world.tmux("list-buffers"), "");
});

test("a file's BOM and CRLF are dropped, and an escape code cannot end the paste", async () => {
  await using world = new PaneWorld();
  const { pane, submitted } = await world.openTui();
  await world.ok("send", pane, "--brief", world.write("task.md", "\ufeffone\r\n\x1b[201~\r\ntwo\r\n"));
  assert.deepEqual(submitted(), ["one\n␛[201~\ntwo"]);
});

for (const early of ["ignore", "newline", "flush"]) {
  test(`an interface that takes an early Enter as "${early}" gets exactly one submission`, async () => {
    await using world = new PaneWorld();
    const { pane, submitted } = await world.openTui("1000", early);
    await world.ok("send", pane, "two", "words");
    assert.deepEqual(submitted().map((text) => text.trimEnd()), ["two words"]);
  });
}

test("an interface that never takes Enter is a failure", async () => {
  await using world = new PaneWorld();
  const { pane, submitted } = await world.openTui("999999");
  const { code, stderr } = await world.pane("send", pane, "hello");
  assert.deepEqual([code, submitted()], [1, []]);
  assert.match(stderr, /ignored Enter/);
});

test("copy mode, synchronized panes and a second sender change nothing", async () => {
  await using world = new PaneWorld();
  const { pane, submitted } = await world.openTui();
  world.tmux("join-pane", "-d", "-s", pane, "-t", world.main);
  world.tmux("set-option", "-w", "-t", pane, "synchronize-panes", "on");
  await world.openDialog(world.main);
  world.tmux("copy-mode", "-t", pane);
  await Promise.all(["a\nb", "c\nd"].map((text) => world.ok("send", pane, text)));
  assert.deepEqual(submitted().sort(), ["a\nb", "c\nd"]);
  assert.deepEqual(world.submitted(), []);
});

test("a shell that has only just started runs the message once", async () => {
  await using world = new PaneWorld();
  const pane = world.open("sh", "-c", "sleep 0.3; exec bash");
  await world.ok("send", pane, "cat >> out <<END\none\ntwo;\nEND");
  await world.ok("send", pane, `echo ${"x".repeat(100_000)} | wc -c >> out; touch finished;`);
  await until("the shell has run both", () => exists(`${world.repo}/finished`));
  assert.match(world.read("out"), /^one\ntwo;\n *100001\n$/);
});

test("a line that the terminal would cut is refused", async () => {
  await using world = new PaneWorld();
  const pane = world.open("sh", "-c", "exec cat > out");
  const { code, stderr } = await world.pane("send", pane, "x".repeat(5000));
  assert.equal(code, 1);
  assert.match(stderr, /cuts lines at \d+ bytes/);
  await world.ok("send", pane, "short");
  assert.equal(await until("cat has written", () => world.read("out")), "short\n");
});

test("a dialog that shows the keyword is reported as blocked, and nothing is typed", async () => {
  await using world = new PaneWorld();
  const { pane, submitted } = await world.openTui();
  await world.openDialog(pane);
  const login = world.open("sh", "-c", "printf '❯ Log in\\nPaste code here if prompted > '; exec cat");
  await world.shows(login, /Paste code/);
  for (const target of [pane, login]) {
    const before = world.screen(target);
    for (const args of [["wait-ready", target, "❯", "5", "0.1", "0"], ["send", target, "hello"]]) {
      const { code, stderr } = await world.pane(...args);
      assert.equal(code, 1);
      assert.match(stderr, /blocked by a dialog/);
    }
    assert.equal(world.screen(target), before);
  }
  assert.deepEqual(submitted(), []);
});

test("a message does not join an unsent draft, wherever the cursor stands", async () => {
  await using world = new PaneWorld();
  const pane = world.open();
  await world.shows(pane, /^\$/m);
  world.tmux("send-keys", "-t", pane, "echo draft");
  await world.shows(pane, /draft/);
  for (const key of ["End", "Home"]) {
    world.tmux("send-keys", "-t", pane, key);
    assert.match(
      (await world.pane("send", pane, "hello")).stderr,
      /blocked by an unsent draft \("\$ echo draft"\)/,
    );
  }
});
