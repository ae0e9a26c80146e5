import assert from "node:assert/strict";
import { after, assertSubset, reports } from "../protocol/world.ts";
import { CLIS, SESSION } from "../relay/world.ts";
import { EDIT, GATE, test } from "./run_world.ts";

const resumed = ({ cli, called: { argv } }) => after(argv, cli === "codex" ? "resume" : "--resume");

test("a follow-up keeps the session and the settings, and sends only what is new", CLIS, async (w) => {
  w.succeeds(EDIT);
  w.write("sub/keep", "");
  const model = w.cli === "codex" ? "gpt-5.1@high" : "opus@high";
  const flags = ["--model", model, "--cd", "sub", "--allow-net", "example.com"];
  const first = await w.json("run", "x", ...flags, "--verify", "true", "--verify-unsandboxed");
  const second = await w.json("followup", first.id.slice(0, 12).toUpperCase(), "and more");
  assertSubset(second, { code: 0, follows: first.id, sessionId: SESSION, model, cwd: first.cwd });
  assert.deepEqual(second.changes, [{ path: "sub/a.txt", kind: "modified" }]);
  assert.deepEqual([resumed(w), w.called.stdin, second.checks.length], [SESSION, "and more", 1]);
  assert.match(w.called.argv.join(" "), /high/);
});

test("a follow-up keeps read-only, but never full access", CLIS, async (w) => {
  await w.json("run", "x", "--read-only");
  assert.equal((await w.json("followup", "last", "y")).access, "read");
  assert.equal((await w.json("followup", "last", "y", "--full-access")).access, "full");
  assert.equal((await w.json("followup", "last", "y")).access, "write");
  assert.doesNotMatch(w.called.argv.join(" "), /danger|bypassPermissions/);
});

test("a session serves one run at a time", "claude", async (w) => {
  const first = await w.json("run", "x");
  w.succeeds(GATE);
  const rivals = [1, 2, 3].map(() => w.json("followup", first.id, "y", "--detach"));
  const ends = await Promise.all(rivals);
  assert.deepEqual(ends.map(({ code }) => code).sort(), [0, 2, 2]);
  const { id } = ends.find(({ id }) => id);
  await w.refuses(["followup", first.id, "z"], /in use/);
  await w.refuses(["followup", id, "z"], /still running/);
  w.release();
  assert.equal((await w.json("wait", id)).code, 0);
});

test("a relay's run is followed up with its model, effort and level", CLIS, async (w) => {
  const { result } = await w.relay(["--model", "m1", "--effort", "high", "--read-only"]);
  assertSubset(await w.json("followup", result.runId, "y"), { code: 0, access: "read", model: "m1" });
  assert.equal(resumed(w), SESSION);
  assert.match(w.called.argv.join(" "), /m1.*high/);
});

test("a script's run is followed up only if it kept its session", CLIS, async (w) => {
  const { json } = await w.delegate();
  await w.refuses(["followup", json.run_id, "y"], /no session/);
  const { observe } = await w.dispatch(await w.prepared({ last: "resumable" }));
  assertSubset(await w.json("followup", observe.run_id, "y"), { code: 0, type: "chore" });
  assert.equal(resumed(w), observe.backend_session.resume_id);
});

test(
  "a CLI that begins a new session instead fails the follow-up",
  ["codex", "agent", "devin"],
  async (w) => {
    await w.json("run", "x");
    assert.equal((await w.json("followup", "last", "y")).code, 0);
    w.write(`../bin/${w.cli}`, w.read(`../bin/${w.cli}`).replaceAll(SESSION, "another"));
    assertSubset(await w.json("followup", "last", "y"), {
      code: 1,
      error: { kind: "session_not_found", message: /began a new one/ },
      sessionId: SESSION,
    });
  },
);

test("a follow-up counts only its own share of the session's cost", "claude", async (w) => {
  w.does(reports("claude", undefined, undefined, { total_cost_usd: 0.25 }));
  await w.json("run", "x");
  w.does(reports("claude", undefined, undefined, { total_cost_usd: 0.75 }));
  assert.equal((await w.json("followup", "last", "y")).usage.costUsd, 0.5);
});
