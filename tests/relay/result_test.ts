// What a run leaves behind: artifacts, result.json, the exit code and the summary.
import assert from "node:assert/strict";
import { join } from "node:path";
import { exists, until } from "../support/scratch.ts";
import { assertFields, BRIEF, CLIS, finish, print, recording, SAVE_FINAL, SESSION, test } from "./world.ts";

const CLAUDE_SESSION = "01ad08f2-8475-4141-b055-2061c7344d10";

function ownFields(w) {
  return w.cli === "claude"
    ? {
      tool: "claude",
      claudeVersion: "1.0.0",
      timeout: null,
      maxTurns: null,
      maxBudgetUsd: null,
      readOnly: false,
      dangerouslySkipPermissions: false,
      resumed: false,
      sessionId: CLAUDE_SESSION,
      resultSubtype: "success",
      numTurns: 3,
      totalCostUsd: 0.0024000000000000002,
      stderrPath: join(w.out, "stderr.txt"),
      settingsPath: join(w.out, "profile.json"),
    }
    : {
      tool: undefined,
      sessionId: undefined,
      threadId: SESSION,
      codexVersion: "1.0.0",
      session: null,
      cleanEnv: false,
      keepEnv: [],
    };
}

test("a good run has every field, artifact and summary line", CLIS, async (w) => {
  const stream = recording(`${w.cli}-success-edit`);
  const final = w.cli === "codex" ? `echo "Created hello.txt." | ${SAVE_FINAL}` : "";
  w.worker(w.cli, `echo hello > hello.txt; echo note >&2; cat '${stream}'; ${final}`);
  const { code, stdout, stderr, result } = await w.relay();
  assert.deepEqual([code, stderr], [0, "note\n"]);
  assertFields(result, {
    schema: "delegate-relay.result.v1",
    lane: null,
    laneSource: null,
    workdir: w.repo,
    briefPath: join(w.out, "brief.txt"),
    eventsPath: join(w.out, "events.jsonl"),
    finalPath: join(w.out, "final.txt"),
    model: null,
    effort: null,
    resumeLast: false,
    status: "completed",
    exitCode: 0,
    signal: null,
    finalMessage: "Created hello.txt.",
    touchedFiles: ["?? hello.txt"],
    changes: [{ path: "hello.txt", kind: "added" }],
    warnings: [],
    failure: null,
    error: undefined,
    stderrTail: undefined,
    readOnlyViolation: undefined,
    ...ownFields(w),
  });
  for (const time of [result.startedAt, result.finishedAt]) assert.equal(new Date(time).toISOString(), time);
  assert.ok(result.startedAt <= result.finishedAt);

  assert.deepEqual([w.called!.stdin, w.artifact("brief.txt")], [BRIEF, BRIEF]);
  assert.equal(w.artifact("events.jsonl"), Deno.readTextFileSync(stream));
  assert.equal(w.artifact("final.txt").trim(), "Created hello.txt.");
  assert.match(w.artifact("result.json"), /^\{\n +"/);
  assert.doesNotMatch(w.sh(`ls -A ${w.out}`), /\.tmp/);

  const id = w.cli === "claude" ? CLAUDE_SESSION : SESSION;
  const noun = w.cli === "claude" ? "session" : "thread";
  assert.ok(stdout.startsWith(`\nrelay: completed (exit 0)  ·  ${w.cli} 1.0.0\n`), stdout);
  for (
    const part of [
      `\n${noun} id (resume with: --session ${id}): ${id}\n`,
      "\ntouched files: 1\n  ?? hello.txt\n",
      `\n\n--- ${w.cli} final report ---\nCreated hello.txt.\n--- end report ---\n\nresult: ${w.out}/result.json\n`,
    ]
  ) assert.ok(stdout.includes(part), `${part} is not in ${stdout}`);
  assert.match(stdout.trimEnd().split("\n").at(-1)!, /commit/);
  assert.doesNotMatch(stdout, /"type"|last stderr/);
  if (w.cli === "codex") return;
  assertFields(result.usage, { input_tokens: 300, output_tokens: 60 });
  assert.equal(w.artifact("stderr.txt"), "note\n");
  assert.match(stdout, /^permission mode: acceptEdits {2}· {2}shell sandbox: strict$/m);
  assert.match(stdout, /^result subtype: success\nturns: 3\ncost: \$0\.0024.*\ntokens: in 300, out 60/m);
});

test("the summary warns of a bypass and names a resume", "claude", async (w) => {
  assert.match((await w.relay(["--dangerously-skip-permissions"])).stdout, /warning.*(bypass|permission)/i);
  assert.match((await w.relay(["--session", SESSION])).stdout, /^mode: /m);
});

test("the summary lists 40 touched files and counts the rest", "codex", async (w) => {
  w.sh("for n in $(seq 101 147); do touch f$n; done");
  const { stdout, result } = await w.relay();
  assert.equal(result.touchedFiles.length, 47);
  assert.match(stdout, /^touched files: 47\n( {2}\?\? f\d+\n){40}\D*7\D*\n/m);
});

test("the default out-dir is private to the run and named after --cd", CLIS, async (w) => {
  const { result } = await w.relay([], { out: null });
  assert.match(
    result.briefPath.slice(w.tmp.length),
    /^\/delegate-relay\/repo-\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-\d{3}Z-[\w-]+\/brief\.txt$/,
  );
});

const ENDINGS: [string, number, string | null][] = [
  ["exit 2", 2, null],
  ["exit 5", 5, null],
  ["kill -KILL $$", 137, "SIGKILL"],
  ["kill -TERM $$", 143, "SIGTERM"],
];
for (const [ending, code, signal] of ENDINGS) {
  test(`a worker that ends with "${ending}" fails with its code and its last words`, CLIS, async (w) => {
    w.does(`for n in $(seq 25); do printf 'line %s\\n\\n' $n >&2; done; ${ending}`);
    const run = await w.relay();
    const tail = Array.from({ length: 20 }, (_, at) => `line ${at + 6}`);
    assert.equal(run.code, code);
    assertFields(run.result, {
      status: "failed",
      exitCode: code,
      signal,
      stderrTail: tail,
      finalMessage: "",
    });
    assert.ok(run.stdout.includes(`relay: failed (exit ${code}${signal ? `, killed by ${signal}` : ""})`));
    assert.ok(run.stdout.includes(`last stderr:\n${tail.slice(-8).map((line) => `  ${line}\n`).join("")}`));
  });
}

test("a good result does not excuse a failing exit code", CLIS, async (w) => {
  w.does(`${finish(w.cli)}; exit 3`);
  assertFields((await w.relay()).result, { status: "failed", exitCode: 3, finalMessage: "Done." });
});

test("a missing CLI is unavailable, with an install hint", CLIS, async (w) => {
  Deno.removeSync(join(w.bin, w.cli));
  const { code, stderr, result } = await w.relay();
  assert.equal(code, 127);
  assert.match(stderr, /install/i);
  assertFields(result, {
    status: `${w.cli}_unavailable`,
    exitCode: 127,
    [`${w.cli}Version`]: null,
    stderrTail: undefined,
    touchedFiles: w.cli === "claude" ? [] : null,
  });
});

test("a failed probe does not stop the run", "claude", async (w) => {
  w.succeeds("", "exit 9");
  assertFields((await w.relay()).result, { status: "completed", claudeVersion: "unknown" });
});

test("a silent probe gives an unknown version", CLIS, async (w) => {
  w.succeeds("", "true");
  assertFields((await w.relay()).result, { status: "completed", [`${w.cli}Version`]: "unknown" });
});

for (const [probe, status, code] of [["exit 9", "failed", 9], ["exec sleep 60", "timeout", 124]]) {
  test(`nothing is dispatched after the probe "${probe}"`, "codex", async (w) => {
    w.succeeds("", probe);
    const run = await w.relay(["--timeout", "1s"]);
    assertFields(run.result, { status, exitCode: code, codexVersion: null, finalPath: null });
    assert.match(run.result.error, /version preflight.*was not dispatched/);
    assert.deepEqual([run.code, w.called], [code, undefined]);
  });
}

test("a used out-dir is cleared before the worker starts", CLIS, async (w) => {
  await w.relay();
  w.worker(w.cli, `cat ${w.out}/result.json ${w.out}/final.txt ${w.out}/events.jsonl > ../seen; exit 1`);
  const { result } = await w.relay();
  assert.equal(w.read("../seen"), "");
  assertFields(result, { status: "failed", finalMessage: "" });
});

test("events reach the disk while the worker runs", CLIS, async (w) => {
  w.succeeds("until [ -e ../go ]; do sleep 0.02; done");
  const { done } = w.launch();
  await until("the event is stored", () => exists(`${w.out}/events.jsonl`) && w.artifact("events.jsonl"));
  assert.equal(exists(join(w.out, "result.json")), false);
  w.write("../go", "");
  assert.equal((await done).code, 0);
});

test("only Codex's final message is trimmed", CLIS, async (w) => {
  w.does(finish(w.cli, "  two\nlines \n"));
  assert.equal((await w.relay()).result.finalMessage, w.cli === "claude" ? "  two\nlines \n" : "two\nlines");
});

test("the last result counts, and other spellings of fields are read", "claude", async (w) => {
  w.worker(
    "claude",
    print(
      { type: "system", subtype: "init", permission_mode: "manual", sessionId: "first" },
      { type: "result", subtype: "error", is_error: true },
      { type: "result", subtype: "success", result: "ok", numTurns: 4, cost_usd: 2, session: { id: "last" } },
    ),
  );
  assertFields((await w.relay()).result, {
    status: "completed",
    permissionMode: "manual",
    sessionId: "last",
    numTurns: 4,
    totalCostUsd: 2,
    usage: null,
  });
});
