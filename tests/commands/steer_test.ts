// `steer` for a CLI that must be stopped and resumed, and `--image`.
import assert from "node:assert/strict";
import { join } from "node:path";
import { print, SESSION } from "../relay/world.ts";
import { exists, until } from "../support/scratch.ts";
import { testsOf } from "./view_world.ts";

const test = testsOf("steer");
const TOOL = print({
  type: "assistant",
  message: { content: [{ type: "tool_use", id: "1", name: "Bash", input: {} }] },
});
/** Runs `first` and waits in its first turn, and runs `second` in any other. */
const turns = (first, second = "") =>
  `if [ -e $SCRATCH/waits ]; then ${second || ":"}; else ${
    first || ":"
  }; touch $SCRATCH/waits; sleep 600; fi`;
const waits = (w) => until("it waits", () => exists(join(w.root, "waits")));

test("a worker is resumed with the message, in the same view", async (w) => {
  const done = w.work(
    turns(
      `echo half > b.txt; ${TOOL}`,
      `${TOOL}; cp b.txt c.txt; until [ -e $SCRATCH/go ]; do sleep 0.05; done`,
    ),
  );
  await waits(w);
  await w.ok("steer", "last", "use tabs");
  assert.equal(w.sh("git status --short"), "");
  w.write("../go", "");
  const run = await done;
  assert.deepEqual(
    [run.status, run.attempts.map(({ error }) => error?.kind), w.read("c.txt")],
    ["completed", ["steered", undefined], "half\n"],
  );
  assert.ok(w.called!.argv.includes(SESSION));
  assert.match(w.called!.stdin, /^You were interrupted[^<]*use tabs$/);
});

test("a worker whose model has not answered starts again, with the task and the message", async (w) => {
  const done = w.work(turns(""));
  await waits(w);
  await w.ok("steer", "last", "use tabs");
  assert.equal((await done).status, "completed");
  assert.deepEqual(
    [/do it[^]*use tabs/.test(w.called!.stdin), w.called!.argv.includes("--resume")],
    [true, false],
  );
});

test("a message that comes during the checks has a turn, and is checked too", async (w) => {
  const check = "test -e b.txt || { touch $SCRATCH/waits; until [ -e $SCRATCH/go ]; do sleep 0.05; done; }";
  const done = w.work(
    "echo x >> a.txt; [ ! -e $SCRATCH/waits ] || touch b.txt",
    "--verify",
    check,
    "--verify-unsandboxed",
  );
  await waits(w);
  const steered = w.ok("steer", "last", "add b");
  await until("it is left", () => w.sh(`find ${w.store} -name '*.unread'`));
  w.write("../go", "");
  await steered;
  const run = await done;
  assert.deepEqual([run.status, run.changes.length, run.checks.length], ["completed", 2, 1]);
});

test("it says why a worker never will have the message", async (w) => {
  const done = w.work(turns(TOOL, "exit 1"));
  await waits(w);
  await w.refuses(["steer", "last", " "], /empty/);
  await w.refuses(["steer", "last", "use tabs"], /ended before its worker got the message/);
  await done;
  await w.refuses(["steer", "last", "use tabs"], /has ended: use delegate followup/);
  w.sh("rm ../waits");
  w.does(turns(""));
  const relayed = w.relay();
  await waits(w);
  await w.refuses(["steer", "last", "use tabs"], /cannot be steered/);
  await w.ok("cancel", "last");
  await relayed;
});

test("an image that is missing, or no image, or for a CLI that takes none, is refused", async (w) => {
  await w.refuses(["run", "x", "--image", "none.png"], /none\.png/);
  await w.refuses(["run", "x", "--image", "a.txt"], /no PNG/);
  await w.refuses(
    ["run", "x", "--image", w.write("a.gif", "GIF89a"), "--agent", "gemini"],
    /no image setting/,
  );
});
