// What `prepare` checks and writes, and what it clears away.
import assert from "node:assert/strict";
import { basename, join } from "node:path";
import { executables, exists, readJson, readText } from "../support/scratch.ts";
import { assertFails, assertSubset, callOf, eventKinds, HANG, REQUEST, test, TIME } from "./world.ts";

const modeOf = (path) => Deno.statSync(path).mode! & 0o777;

test("prepare names its files alike, keeps them private and leaves out the response", "claude", async (w) => {
  const { json, observe } = await w.prepare({}, { env: { DELEGATE_WORK_DIR: "../work" } });
  const base = json.run_dir;
  assert.match(base, new RegExp(`^${w.work}/delegate_chore_\\d{8}_\\d{6}_[A-Za-z0-9]{5}$`));
  const paths = { request_file: `${base}_req.json`, response_file: `${base}_res.json`, run_dir: base };
  assert.deepEqual(json, {
    ...{ model: "haiku", model_source: "default", task_type_chain: ["chore"] },
    ...{ ...paths, observe_file: `${base}_observe.json` },
  });
  assert.deepEqual(
    [base, json.request_file, json.observe_file, `${base}_req.md`].map(modeOf),
    [0o700, 0o600, 0o600, 0o600],
  );
  assert.equal(exists(json.response_file), false);
  assert.equal(readText(`${base}_req.md`).trimEnd(), REQUEST.trimEnd());
  assertSubset(observe, {
    run: { ...paths, backend: "claude" },
    state: { ended_at: null, exit_code: null, duration_ms: null, dispatcher_pid: null },
    heartbeat: { stdout_bytes: 0, stderr_bytes: 0, child_pid: null },
    events: { 0: { kind: "run_created", ts: TIME } },
    usage: undefined,
  });
});

test("the work dir falls back to TMPDIR, and names carry the local time", "claude", async (w) => {
  const env = { DELEGATE_WORK_DIR: "", TZ: "Etc/GMT-14" };
  const hour = () => new Date(Date.now() + 14 * 3600_000).toISOString().replace(/-/g, "").slice(0, 11);
  const [before, { run_dir }, later] = [hour(), await w.prepared({}, { env }), hour()];
  assert.ok(run_dir.startsWith(`${w.tmp}/delegate_chore_`));
  assert.ok([before, later].includes(basename(run_dir).slice(15, 26).replace("_", "T")), run_dir);
});

test("the checks run in order, and a refusal leaves no file", "claude", async (w) => {
  const wrong = { model: "opus@no", last: "followup=gone.json", chain: '["chore"]' };
  const blank = { stdin: " \n" };
  assertFails(await w.prepare({ ...wrong, last: "again" }, blank), 2, /again/);
  assertFails(await w.prepare({ ...wrong, last: "" }, blank), 6);
  // A follow-up has no model of its own to check.
  assertFails(await w.prepare(wrong, blank), 5, /follow-up unavailable: /);
  assertFails(await w.prepare({ chain: wrong.chain }, blank), 4, /chore/);
  assertFails(await w.prepare({}, blank), 1);
  assert.deepEqual(exists(w.work) ? [...Deno.readDirSync(w.work)] : [], []);
});

test("a chain is a JSON array of strings", "claude", async (w) => {
  for (const chain of ["{}", "[1]", '"chore"', "[", "null"]) {
    assertFails(await w.prepare({ chain }), 5);
    assertFails(await w.run("check-delegate-chain", ["chore", chain]), 5);
  }
  assertFails(await w.run("check-delegate-chain", ["b", '["a","b","c"]']), 4);
  assert.equal((await w.run("check-delegate-chain", ["a", ""])).stdout, '["a"]\n');
  assertFails(await w.script("build-request", ["chore", "haiku", "{}", "caller"]), 2);
  const { json } = await w.script("build-request", ["chore", "haiku", '["chore"]', "caller", "surplus"]);
  assert.deepEqual(Object.keys(json).sort(), ["observe_file", "request_file", "response_file", "run_dir"]);
  assertSubset(readJson(json.request_file), {
    task_type_chain: ["chore"],
    index: "# 0. Objective\n## 1. Scope",
  });
});

test("a worker cannot start a cycle by passing an empty chain", "claude", async (w) => {
  const inner = (type) => `echo Go | ${executables}/prepare ${type} M haiku '' worker > ../${type}.json`;
  w.succeeds(`${inner("implement")}; echo $? > ../codes; ${inner("explore")}; echo $? >> ../codes`);
  await w.delegate({ chain: '["implement"]' });
  assert.equal(w.read("../codes"), "4\n0\n");
  assert.deepEqual(JSON.parse(w.read("../explore.json")).task_type_chain, ["implement", "chore", "explore"]);
});

test("a worker cannot start a cycle by building its own request", "claude", async (w) => {
  const { json } = await w.script("build-request", ["chore", "haiku", "", "worker"]);
  const plan = { ...json, model: "haiku", task_type_chain: ["chore"] };
  assert.equal((await w.dispatch(plan, { env: { DELEGATE_CHAIN: '["chore"]' } })).code, 4);
  await w.dispatch(plan, { env: { DELEGATE_CHAIN: '["implement"]' } });
  assert.equal(w.called.env.DELEGATE_CHAIN, '["implement","chore"]');
});

test("a type's name cannot lead out of the work dir", "claude", async (w) => {
  const run = await w.prepare({ type: "x/../../escaped" });
  assertFails(run, 2, /escaped/);
  for (const type of ["db-migrate_2", "constructor"]) {
    assertSubset((await w.delegate({ type })).json, { exit_code: 0, status: "completed" });
  }
});

test("a request with a BOM, CRLF or UTF-16 is the clean request", "claude", async (w) => {
  const text = "# Objective\nRename 旗.\n\n## Scope\nsrc/\n";
  const saved = `\ufeff${text.replaceAll("\n", "\r\n")}`;
  for (const stdin of [saved, new Uint16Array([...saved].map((char) => char.charCodeAt(0)))]) {
    const { request_file } = await w.prepared({}, { stdin });
    assert.deepEqual(readJson(request_file).sections, ["# Objective\nRename 旗.", "## Scope\nsrc/"]);
  }
});

test("a request in a legacy encoding, or past the limit, is refused by name", "claude", async (w) => {
  assertFails(await w.prepare({}, { stdin: new Uint8Array([0xd0, 0xde, 0xb8, 0xc4]) }), 1, /UTF-8/);
  assertFails(await w.prepare({}, { stdin: "x".repeat(10_000_001) }), 1, /10,000,000/);
});

test("a work dir that cannot be made is a clear error", "claude", async (w) => {
  const env = { DELEGATE_WORK_DIR: join(w.repo, "a.txt/work") };
  assertFails(await w.prepare({}, { env }), 1, /a\.txt/);
  assertSubset((await w.delegate({}, { env })).json, { exit_code: 1, content: /a\.txt/, run_dir: null });
});

test("retention takes old run dirs of ours, and nothing else", "claude", async (w) => {
  const [old, recent, live] = [await w.prepared(), await w.prepared(), await w.prepared()];
  await w.dispatch(old);
  w.does(HANG);
  const running = w.beginDispatch(live);
  await w.pid("worker");
  const strangers = ["delegate_notes", "delegate_chore_20200101_000000_abcde"].map((name) =>
    join(w.work, name)
  );
  w.sh(`mkdir ${strangers.join(" ")}; touch -d '73 hours ago' ${w.work}/*`);
  w.sh(`touch -d '71 hours ago' ${recent.run_dir}*`);
  await w.prepared();
  assert.ok(exists(old.run_dir), "retention is off by default");
  await w.prepared({}, { env: { DELEGATE_RUN_RETENTION_DAYS: "2" } });
  assert.equal(exists(old.run_dir), false);
  const kept = [
    old.request_file,
    old.response_file,
    old.observe_file,
    recent.run_dir,
    live.run_dir,
    ...strangers,
  ];
  assert.deepEqual(kept.filter((path) => !exists(path)), []);
  running.child.kill();
  await running.done;
});

test("only a later run of the same type and requester supersedes a prepared one", "claude", async (w) => {
  const same = await w.prepared();
  const others = [];
  for (const call of [{ type: "implement" }, { requester: "other" }, { requester: "" }]) {
    others.push(await w.prepared(call));
  }
  const dispatched = await w.prepared();
  others.push(await w.prepared());
  await w.dispatch(dispatched);
  await w.script("run", callOf({ requester: "" }));
  const phaseOf = (plan) => readJson(plan.observe_file).state.phase;
  assert.deepEqual([same, ...others].map(phaseOf), ["superseded", ...Array(4).fill("prepared")]);
  assert.ok(eventKinds(readJson(same.observe_file)).includes("superseded"));
  assertSubset(await w.dispatch(same), { code: 0, observe: { state: { phase: "ended" } } });
  await w.delegate();
  assert.deepEqual([dispatched, others[3]].map(phaseOf), ["ended", "superseded"]);
});
