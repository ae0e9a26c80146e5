// `delegate` among pipes, signals and a shell's ways of finding programs.
import assert from "node:assert/strict";
import { join } from "node:path";
import { assertSubset, reports } from "../protocol/world.ts";
import { notePid } from "../relay/world.ts";
import { executables, exists, isAlive, readText, until } from "../support/scratch.ts";
import { GATE, test } from "./run_world.ts";

const DELEGATE = join(executables, "delegate");
const isStopped = (pid) => /^State:\tT/m.test(readText(`/proc/${pid}/status`));

test("- adds piped text to the task, and without it the pipe is left whole", "claude", async (w) => {
  const added = await w.open(["run", "fix this failure", "-"], { stdin: "not ok 1 - caf\u00e9\n" }).done;
  assert.equal(added.stderr, "");
  assert.match(w.called.stdin, /fix this failure\n\n<stdin>\nnot ok 1 - café\n<\/stdin>/);
  const loop = await w.run("/bin/sh", [
    "-c",
    `printf 'one\\ntwo\\n' | while read -r t; do ${DELEGATE} run "$t"; done`,
  ]);
  assert.equal(loop.stdout.match(/^completed/gm)!.length, 2);
  assert.match(loop.stderr, /^delegate: the text piped to stdin was not read: pass -[^\n]*\n$/);
});

test("text that a slow command pipes in during the run is mentioned too", "claude", async (w) => {
  w.succeeds(`${notePid("worker")}; until [ -e "$SCRATCH/written" ]; do sleep 0.02; done`);
  const slow = `until [ -e ../worker.pid ]; do sleep 0.02; done; echo late; : > ../written`;
  assert.match((await w.run("/bin/sh", ["-c", `{ ${slow}; } | ${DELEGATE} run fix`])).stderr, /was not read/);
});

test("with no task and an idle pipe it says what it waits for", "claude", async (w) => {
  const feed = `until grep -qs Waiting ../said; do sleep 0.05; done; echo Fix.`;
  const run = await w.run("/bin/sh", ["-c", `{ ${feed}; } | ${DELEGATE} run 2> ../said`]);
  assert.equal(run.code, 0);
  assert.match(w.read("../said"), /^Waiting for the brief on stdin…\ndelegate: run \w+ has started\n$/);
});

test("under nohup a closing terminal cancels nothing", "claude", async (w) => {
  w.succeeds(GATE);
  const { child, done } = w.start(join(w.system, "nohup"), [DELEGATE, "run", "Fix."]);
  await w.pid("worker");
  child.kill("SIGHUP");
  await w.underWay();
  w.release();
  assert.match((await done).stdout, /^completed/);
});

test("Ctrl-Z stops the worker's whole tree, and the time does not count", "claude", async (w) => {
  w.succeeds(`setsid sleep 60 & ${notePid("loner", "$!")}\n${GATE}`);
  const { child, done } = w.open(["run", "Fix.", "--timeout", "5s", "--stall-timeout", "5s"]);
  const pids = [child.pid, await w.pid("worker"), await w.pid("loner")];
  child.kill("SIGTSTP");
  await until("all have stopped", () => pids.every(isStopped));
  const stoppedAt = Date.now();
  await until("both limits have passed", () => Date.now() - stoppedAt > 5500);
  child.kill("SIGCONT");
  await until("all run again", () => !pids.some(isStopped));
  await w.underWay();
  w.release();
  assert.match((await done).stdout, /^completed/);
  assert.equal(isAlive(pids[2]), false);
});

test("a run that sleeps with its machine is not killed on waking", "codex", async (w) => {
  w.succeeds(`${GATE}; sleep 0.6`);
  const { child, done } = w.open(["run", "Fix.", "--stall-timeout", "4s"]);
  const pids = [child.pid, await w.pid("worker")];
  for (const pid of pids) Deno.kill(pid, "SIGSTOP");
  const stoppedAt = Date.now();
  await until("the limit has passed", () => Date.now() - stoppedAt > 4500);
  w.release();
  for (const pid of pids) Deno.kill(pid, "SIGCONT");
  assert.match((await done).stdout, /^completed/);
});

for (const [dir, path] of [[".claude/local", ""], [".local/bin", ""], ["my-bin", ":~/my-bin"]]) {
  test(`a CLI in ~/${dir} is found`, "claude", async (w) => {
    w.sh(`mkdir -p ~/${dir}; mv ../bin/claude ~/${dir}`);
    w.env.PATH += path;
    assertSubset(await w.json("run", "Fix."), { status: "completed", agent: "claude" });
    assert.equal((await w.json("doctor")).agents[0].path, join(w.home, dir, "claude"));
  });
}

test("a repository that git refuses is refused, with git's reason", "claude", async (w) => {
  w.env.GIT_TEST_ASSUME_DIFFERENT_OWNER = "1";
  await w.refuses(["run", "Fix."], /dubious ownership.*safe\.directory/);
  const [relay, script] = [await w.relay(), await w.delegate()];
  assert.deepEqual([relay.code, script.code], [2, 2]);
  assert.match(relay.stderr + script.stdout, /dubious ownership.*dubious ownership/s);
  assert.equal(w.called, undefined);
});

test("a refused command line is reported by its cause, not its usage", "codex", async (w) => {
  w.worker(
    "codex",
    `printf "error: unexpected argument '--new' found\\n\\n  tip: quote it\\n\\nUsage: codex exec\\n  codex exec X\\n\\nFor more, try --help.\\n" >&2; exit 2`,
  );
  assert.match(
    (await w.json("run", "Fix.")).error.message,
    /code 2: error: unexpected argument '--new' found$/,
  );
});

test("a CLI that gives up on its background work has not completed", "claude", async (w) => {
  w.does(`echo '{"type":"system","subtype":"background_tasks_changed","tasks":[{"description":"make"}]}'
    echo '{"type":"result","subtype":"success","result":"Waiting."}'`);
  assertSubset((await w.relay()).result, { status: "failed", error: /still waited for: make/ });
});

test(
  "a release that is too old is refused and passed over, and an unreadable one is not",
  "claude",
  async (w) => {
    w.succeeds(": > ../ran", "echo '2.1.119 (Claude Code)'");
    const outdated = { kind: "cli_outdated", message: /2\.1\.119 is too old.*needs 2\.1\.\d+.*npm install/ };
    assertSubset(await w.json("run", "Fix."), { code: 1, error: outdated });
    assertSubset((await w.relay()).result, { failure: outdated });
    assert.equal(exists(join(w.root, "ran")), false);
    assertSubset((await w.json("doctor")).findings.find(({ id }) => id === "claude.version"), {
      level: "problem",
    });
    w.also("codex");
    assertSubset(await w.json("run", "Fix.", "--fallback", "codex"), { code: 0, agent: "codex" });
    for (const version of ["exit 1", "echo nightly", "echo '10.0.0 (Claude Code)'"]) {
      w.does(reports("claude"), version);
      assert.equal((await w.json("run", "Fix.")).status, "completed");
    }
  },
);

test("the text says when CODEX_API_KEY pays in place of a ChatGPT login", "codex", async (w) => {
  w.write("../home/.codex/auth.json", '{"tokens":{}}');
  const { stdout } = await w.open(["run", "Fix."], { env: { CODEX_API_KEY: "dummy" } }).done;
  assert.match(stdout, /API key from CODEX_API_KEY pays/);
});
