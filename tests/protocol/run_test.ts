// What `run` and `dispatch` make of a worker's report.
import assert from "node:assert/strict";
import { join } from "node:path";
import { CLIS, print, recording } from "../relay/world.ts";
import { needs } from "../support/programs.ts";
import { executables, exists } from "../support/scratch.ts";
import {
  assertFails,
  assertSubset,
  callOf,
  eventKinds,
  MODELS,
  promptly,
  reports,
  says,
  ScriptWorld,
  test,
} from "./world.ts";

test("run gives the report and the changes in one JSON object", Object.keys(MODELS), async (w) => {
  w.write("earlier.txt", "the caller's own\n");
  w.succeeds(`echo two >> a.txt; echo x > '旗 "1".txt'`);
  const run = await w.delegate();
  const changes = [{ path: "a.txt", kind: "modified" }, { path: '旗 "1".txt', kind: "added" }];
  assertSubset(run, {
    code: 0,
    stdout: /\n$/,
    stderr: `observe_file: ${run.json.observe_file}\n`,
    json: {
      ...{ exit_code: 0, status: "completed", content_truncated: false, changes },
      content: "status: completed\n===== section[0] =====\n# Summary\nRenamed it.\n" +
        "===== section[1] =====\n## Changed files\n- a.txt\n",
    },
    response: { protocol_version: 1, type: "response", index: "# 0. Summary\n## 1. Changed files" },
    observe: { changes, warnings: run.json.warnings, run_id: run.json.run_id },
  });
  assert.deepEqual(w.runs().map(({ record }) => record.id), [run.json.run_id]);
  assert.equal(Deno.statSync(run.json.response_file).mode! & 0o777, 0o600);
});

test("a report's own status leaves the exit code 0", CLIS, async (w) => {
  for (const status of ["failed", "partial", "needs_input"]) {
    w.does(reports(w.cli, "# Summary\nNo.", status));
    assertSubset(await w.delegate(), { code: 0, json: { status } });
  }
});

test("the worker starts at the top of the repository, with the caller's variables", "claude", async (w) => {
  w.sh("mkdir sub");
  w.succeeds('pwd > ../cwd; touch "$TMPDIR/made"');
  const { json } = await w.delegate({}, { cwd: join(w.repo, "sub"), env: { MINE: "kept" } });
  assert.equal(w.read("../cwd"), `${w.repo}\n`);
  assertSubset(w.called.env, {
    MINE: "kept",
    BASH_DEFAULT_TIMEOUT_MS: "300000",
    BASH_MAX_TIMEOUT_MS: "300000",
  });
  assert.ok(exists(join(json.run_dir, "tmp/made")));
  await w.delegate({}, { env: { DELEGATE_CHILD_BASH_TIMEOUT_MS: "0", BASH_MAX_TIMEOUT_MS: "7" } });
  assertSubset(w.called.env, { BASH_DEFAULT_TIMEOUT_MS: undefined, BASH_MAX_TIMEOUT_MS: "7" });
  assertSubset(await w.delegate({}, { cwd: w.tmp }), { code: 0, json: { changes: [] } });
});

test("a work dir inside the repository is no part of the changes", "claude", async (w) => {
  w.succeeds('echo two >> a.txt; touch "$TMPDIR/scratch"');
  const { json } = await w.delegate({}, { env: { DELEGATE_WORK_DIR: "runs" } });
  assert.deepEqual(json.changes, [{ path: "a.txt", kind: "modified" }]);
});

test("a worker that deletes the work dir still leaves a response", CLIS, async (w) => {
  w.does(`git clean -qfdx; ${reports(w.cli)}`);
  assertSubset(await w.delegate({}, { env: { DELEGATE_WORK_DIR: "runs" } }), {
    code: 0,
    response: { status: "completed" },
    observe: { state: { phase: "ended" }, run: { task_type: "chore" } },
  });
});

test("content that is cut, or a digest that leaves sections out, says so", "claude", async (w) => {
  w.does(reports("claude", `# Summary\n${"旗".repeat(100)}\n# Findings\nF\n# Commands\nC`));
  const cut = (await w.delegate({ last: "0" }, { env: { DELEGATE_RUN_CONTENT_MAX: "17" } })).json;
  assertSubset(cut, { content: "# Summary\n旗旗", content_truncated: true });
  const env = { DELEGATE_RESPONSE_INLINE_MAX: "100", DELEGATE_RUN_CONTENT_MAX: "0" };
  const [chore, review] = [await w.delegate({}, { env }), await w.delegate({ type: "review" }, { env })];
  assertSubset(review.json, { content: /\(Findings\)/, content_truncated: true });
  assertSubset(chore.json, { content: /^(?![^]*\(Findings\))[^]*旗{100}/, content_truncated: true });
  assertSubset(await w.delegate({ last: "9" }), { code: 5, json: { exit_code: 5 } });
});

test("a wrong argument or variable is refused before the worker starts", "claude", async (w) => {
  for (
    const [call, code] of [[{ last: "resumable" }, 1], [{ type: "xresearch" }, 2], [{ model: "a@b" }, 6]]
  ) {
    assertSubset(await w.delegate(call), { code, stderr: "", json: { exit_code: code, content: /\S/ } });
  }
  for (const name of ["RESPONSE_INLINE_MAX", "OBSERVE_STALL_TIMEOUT_SECONDS", "ACCESS"]) {
    const { json } = await w.delegate({}, { env: { [`DELEGATE_${name}`]: "plenty" } });
    assertSubset(json, { exit_code: 2, status: "failed", content: new RegExp(name) });
  }
  const plan = await w.prepared();
  assertFails(await w.dispatch({ ...plan, session_mode: "again" }), 2);
  assertFails(await w.dispatch({ ...plan, task_type_chain: ["xresearch"] }), 2);
  assertFails(await w.run("dispatch", ["haiku", "chore", plan.request_file]), 2);
  assert.equal((await w.dispatch({ ...plan, request_file: "gone.json" })).code, 1);
  assert.equal(w.called, undefined);
});

test("dispatch derives its paths, and removes an old response first", "claude", async (w) => {
  const { request_file } = await w.prepared();
  const base = join(w.root, "new/job");
  const args = ["haiku", "chore", request_file, `${base}_res.json`];
  assertSubset(await w.run("dispatch", args), { code: 0, stdout: `${base}_res.json\n` });
  assert.ok(exists(base) && exists(`${base}_observe.json`));
  w.does(`ls ${base}_res.* > ../left; exit 9`);
  assert.equal((await w.run("dispatch", args)).code, 9);
  assert.equal(w.read("../left"), "");
  assertSubset(JSON.parse(w.read("../new/job_observe.json")).state, { exit_code: 9 });
});

test("a worker's exit code passes through, unless it has a meaning of ours", CLIS, async (w) => {
  for (const [own, code] of [[3, 1], [4, 1], [5, 1], [6, 1], [7, 7], [0, 1]]) {
    w.does(`exit ${own}`);
    const run = await w.delegate();
    assertSubset(run, { code, json: { exit_code: code, status: "failed" } });
    assert.equal(run.response.index.replace(/#+ /g, ""), "0. Summary\n1. Error");
    assert.ok(run.response.sections[1].includes(`See observe JSON: ${run.json.observe_file}`));
    assert.match(run.response.sections[1], /Exit code: \d/);
    assert.ok(eventKinds(run.observe).includes("failed_response_written"));
    assert.equal(w.runs().find(({ record }) => record.id === run.json.run_id)!.record.exit.code, own);
  }
  w.does("kill -KILL $$");
  assert.equal((await w.delegate()).code, 137);
});

test("a report is kept although the worker then fails", CLIS, async (w) => {
  w.does(`${reports(w.cli)}; exit 9`);
  assertSubset(await w.delegate(), { code: 9, json: { status: "completed", content: /Renamed it/ } });
});

test("plain text is kept as a partial report, and silence is a failure", CLIS, async (w) => {
  w.does(says(w.cli, "I renamed it."));
  assertSubset(await w.delegate(), { code: 0, json: { status: "partial", content: /I renamed it/ } });
  for (const script of [says(w.cli, ""), reports(w.cli, " \n")]) {
    w.does(script);
    assertSubset(await w.delegate(), { code: 1, json: { status: "failed" } });
  }
  w.does(`echo two >> a.txt; ${says(w.cli, "")}`);
  assertSubset(await w.delegate(), {
    code: 1,
    json: { status: "failed", changes: { 0: { path: "a.txt" } } },
  });
});

test("an API failure gives its kind and the CLI's message in the report", "claude", async (w) => {
  w.does(says("claude", "API Error: slow down", { is_error: true, api_error_status: 429 }));
  assertSubset(await w.delegate(), {
    code: 1,
    json: { status: "failed", content: /Cause: rate_limit[^]*Retryable: yes[^]*slow down/ },
    observe: { error: { kind: "rate_limit", retryable: true, backend: "claude", model: "haiku" } },
  });
  const retry = (attempt) => ({ type: "system", subtype: "api_retry", attempt, error_status: 401 });
  w.does(`${print(retry(1), retry(2))}; exec sleep 60`);
  assertSubset(await promptly(w.delegate()), { code: 1, observe: { error: { kind: "auth" } } });
});

test("denied tools and an unchanged tree are warnings", "claude", async (w) => {
  w.does(`cat ${recording("claude-permission-denied")}`);
  assert.match((await w.delegate()).json.warnings.join("\n"), /denied[^]*changed nothing/);
});

test("noise and a 50 MB line do not hide a good report", CLIS, async (w) => {
  w.succeeds("echo 'warning {'; head -c 50000000 /dev/zero | tr '\\0' x; printf '\\n\\377\\n'");
  const { json, observe } = await w.delegate();
  assertSubset(json, { exit_code: 0, status: "completed" });
  assert.ok(observe.streams.stdout.bytes > 50_000_000 && observe.streams.stdout.content.length <= 65536);
});

test("a response's copy for people never takes the place of the caller's own file", "claude", async (w) => {
  const { request_file } = await w.prepared();
  w.write("notes.md", "Mine.  \n\n\n");
  await w.run("build-response", ["completed", "me", "notes.json"], { stdin: "Other." });
  assert.equal((await w.run("dispatch", ["haiku", "chore", request_file, "notes.json"])).code, 0);
  assert.equal(w.read("notes.md"), "Mine.  \n\n\n");
});

test("links that a worker left in the run dir are replaced, not written through", "claude", async (w) => {
  const env = { DELEGATE_REQUEST_INLINE_MAX: "1" };
  const plan = await w.prepared({ type: "review" });
  w.succeeds(`for file in ${plan.run_dir}/*.*; do ln -sf "$SCRATCH/mine" "$file"; done`);
  w.write("../mine", "Mine.");
  for (const _ of [1, 2]) assert.equal((await w.dispatch(plan, { env })).code, 0);
  assert.equal(w.read("../mine"), "Mine.");
});

test("a response that cannot be written still ends the run, in whole JSON", "claude", async (w) => {
  w.succeeds('mkdir -p "${TMPDIR%/tmp}_res.md/taken"');
  const run = await w.delegate();
  assertSubset(run, { code: 1, json: { status: "failed", content: /_res\.md/ } });
  assertSubset(run.observe.state, { phase: "ended", response_present: false });
});

test("a repository with no commit has its changes, and a review of it runs", "claude", async (w) => {
  w.sh("rm -rf .git; git init -q");
  w.succeeds("echo x > 'line\nbreak'");
  assert.deepEqual((await w.delegate()).json.changes, [{ path: "line\nbreak", kind: "added" }]);
  w.succeeds();
  assert.equal((await w.delegate({ type: "review" })).code, 0);
});

needs(["unshare", "mount"])("scripts: a full disk gives whole JSON and an ended run", async () => {
  await using w = new ScriptWorld("claude");
  w.succeeds('cat /dev/zero > "$TMPDIR/filler"');
  const inside = `mkdir ${w.work}; mount -t tmpfs -o size=1m none ${w.work}; "$0" "$@"; code=$?
cp ${w.work}/*_observe.json ../observe.json; exit $code`;
  const run = await w.script(join(w.system, "unshare"), [
    ...["-rm", "sh", "-c", inside],
    ...[join(executables, "run"), ...callOf({})],
  ]);
  assertSubset(run, { code: 1, json: { status: "failed", content: /space/i } });
  assert.equal(JSON.parse(w.read("../observe.json")).state.phase, "ended");
});

test("a path that holds a file of the user's is refused", "claude", async (w) => {
  const { request_file } = await w.prepared();
  for (const name of ["x_res.json", "x_res.md", "x_observe.json", "x/report.md", "x/review.diff"]) {
    const path = w.write(name, '{"mine":1}');
    assertFails(await w.run("dispatch", ["haiku", "review", request_file, "x_res.json"]), 2, /no run's file/);
    if (name.includes("_res")) {
      assertFails(await w.run("build-response", ["completed", "me", "x_res.json"], { stdin: "Hi." }), 2);
    }
    assert.deepEqual([w.read(name), w.called], ['{"mine":1}', undefined]);
    Deno.removeSync(path);
  }
});
