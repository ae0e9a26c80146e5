// Follow-ups: which session is resumed, at which level, and how its tokens are counted.
import assert from "node:assert/strict";
import { foldProfile } from "../support/codex_profile.ts";
import { until } from "../support/scratch.ts";
import { assertFields, CLIS, finish, notePid, opening, print, recording, SESSION, test } from "./world.ts";

const OTHER = "11111111-1111-4111-8111-111111111111";
const after = (argv, flag) => argv.includes(flag) ? argv[argv.indexOf(flag) + 1] : undefined;
const resumed = (w) => after(w.called.argv, w.cli === "claude" ? "--resume" : "resume");

function assertResumed(w, level) {
  const argv = foldProfile(w.called.argv, w.repo);
  assert.deepEqual(
    [...argv.slice(0, 5), argv[8]],
    ["exec", "-C", w.repo, "resume", SESSION, `PROFILE:${level}`],
  );
}

const LEVELS: [string[], string[], string][] = [
  [["--read-only"], [], "read-only"],
  [[], [], "workspace-write"],
  [["--sandbox", "danger-full-access"], [], "workspace-write"],
  [["--read-only"], ["--sandbox", "workspace-write"], "workspace-write"],
];
for (const [first, second, sandbox] of LEVELS) {
  test(`a session begun with [${first}] and resumed with [${second}] is ${sandbox}`, "codex", async (w) => {
    await w.relay(first);
    for (const resume of [["--session", SESSION], ["--resume-last"]]) {
      const { result } = await w.relay([...resume, ...second]);
      assertResumed(w, sandbox === "read-only" ? "read" : "write");
      assertFields(result, { sandbox, readOnlyViolation: sandbox === "read-only" ? false : undefined });
    }
  });
}

test("a bypass must be asked for on each resume", "claude", async (w) => {
  await w.relay(["--dangerously-skip-permissions"]);
  await w.relay(["--session", SESSION]);
  assert.equal(after(w.called!.argv, "--permission-mode"), "acceptEdits");
  assert.ok(!w.called!.argv.includes("--dangerously-skip-permissions"));
});

test("--resume-last is the last session recorded for this CLI and directory", CLIS, async (w) => {
  const otherCli = CLIS.find((cli) => cli !== w.cli)!;
  const runAs = (cli, id, args: string[] = []) => {
    w.worker(cli, `${print(opening(cli, id))}; ${finish(cli)}`);
    return w.relay(["--implementer", cli, ...args]);
  };
  w.write("sub/keep", "");
  await runAs(w.cli, OTHER);
  await runAs(w.cli, SESSION);
  await runAs(w.cli, OTHER, ["--cd", "sub"]);
  await runAs(otherCli, OTHER);
  const { result } = await runAs(w.cli, SESSION, ["--resume-last"]);
  assert.equal(resumed(w), SESSION);
  assertFields(result, { status: "completed", resumeLast: true });
});

test("a new thread is never passed off as the follow-up", "codex", async (w) => {
  for (const id of [OTHER, "not-a-uuid"]) {
    const { code, result } = await w.relay(["--session", id]);
    assert.notEqual(code, 0);
    if (code !== 2) assert.deepEqual([result.status, result.failure.kind], ["failed", "session_not_found"]);
  }
});

test("the session id falls back to the one that was asked for", "claude", async (w) => {
  w.worker("claude", "exit 1");
  assert.equal((await w.relay()).result.sessionId, null);
  assert.equal((await w.relay(["--session", SESSION])).result.sessionId, SESSION);
});

test("the record of a follow-up counts only its own tokens and cost", CLIS, async (w) => {
  const replay = (name, args: string[] = []) => {
    w.worker(w.cli, `cat '${recording(`${w.cli}-${name}`)}'`);
    return w.relay(args);
  };
  const first = w.stored(await replay("success-edit")).record;
  const second = w.stored(await replay("resume", ["--session", first.sessionId])).record;
  assertFields(first.usage, { inputTokens: 300, outputTokens: 60 });
  assertFields(second.usage, { inputTokens: 100, outputTokens: 20 });
  if (w.cli === "claude") assert.equal(second.usage.costUsd.toFixed(6), "0.000800");
});

test("a session that is in use is not resumed a second time", CLIS, async (w) => {
  await w.relay();
  w.succeeds(`${notePid("worker")}; until [ -e ../go ]; do sleep 0.02; done`);
  const { done } = w.launch(["--session", SESSION]);
  await w.pid("worker");
  const second = await w.relay(["--session", SESSION], { out: null });
  w.write("../go", "");
  assert.deepEqual([second.code, (await done).code], [2, 0]);
  assert.match(second.stderr, /in use/);
});

test("a read-only session whose relay was killed is resumed read-only", "codex", async (w) => {
  w.does("exec sleep 60");
  const { child, done } = w.launch(["--read-only"]);
  await until("the session is recorded", () => w.runs()[0]?.record.sessionId, 10_000);
  child.kill("SIGKILL");
  await done;
  w.succeeds();
  await w.relay(["--resume-last"]);
  assertResumed(w, "read");
});
