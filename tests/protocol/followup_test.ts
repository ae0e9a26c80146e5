// Resumable runs, and follow-ups that never turn into a fresh session.
import assert from "node:assert/strict";
import { basename, join } from "node:path";
import { CLIS, opening, print, SESSION } from "../relay/world.ts";
import { after, assertFails, assertSubset, eventKinds, MODELS, reports, test } from "./world.ts";

const SOURCES = {
  claude: "session_id_arg",
  codex: "codex_json",
  devin: "devin_atif_export",
  agent: "cursor_create_chat",
};

async function firstRun(w) {
  const plan = await w.prepared({ last: "resumable" });
  return { plan, ...await w.dispatch(plan), next: { last: `followup=${plan.observe_file}` } };
}

test("a follow-up resumes the session, on its model, with fresh files", Object.keys(MODELS), async (w) => {
  const first = await firstRun(w);
  const resume_id = after(w.called.argv, "--session-id") ?? SESSION;
  const lineage_id = basename(first.plan.run_dir);
  assertSubset(first, {
    code: 0,
    plan: { session_mode: "resumable", lineage_id },
    observe: {
      backend_session: { persistence: "resumable", resume_id, resume_source: SOURCES[w.cli] },
      lineage: { lineage_id, followup_of: null },
      run_context: { repo_root: w.repo, worktree_root: w.repo, git_branch: "main", dirty: false },
    },
  });
  assert.equal(first.observe.run_context.git_head, w.sh("git rev-parse HEAD").trim());
  let previous = first.plan;
  for (const between of ["git commit -q --allow-empty -m later", "echo two >> a.txt"]) {
    w.sh(between);
    const call = { last: `followup=${previous.observe_file}`, model: "ignored@bad" };
    const plan = await w.prepared(call, { env: { DELEGATE_TEST_MODEL: "opus" } });
    assertSubset(plan, {
      ...{ model: MODELS[w.cli], model_source: "followup", session_mode: "followup", lineage_id },
      ...{ resume_id, resume_source: SOURCES[w.cli], backend_session_home: "" },
    });
    assert.notEqual(plan.run_dir, previous.run_dir);
    assertSubset(await w.dispatch(plan), {
      code: 0,
      observe: { lineage: { lineage_id, followup_of: previous.observe_file } },
    });
    assert.match(w.called.argv.join(" "), new RegExp(`resume ${resume_id}`));
    previous = plan;
  }
});

test("only a resumable run keeps its session", CLIS, async (w) => {
  const forgets = () => w.called.argv.some((word) => /^--(no-session-persistence|ephemeral)$/.test(word));
  const { json } = await w.delegate();
  assert.equal(forgets(), true);
  assertFails(await w.prepare({ last: `followup=${json.observe_file}` }), 5, /follow-up unavailable: /);
  await firstRun(w);
  assert.equal(forgets(), false);
});

test("a run that failed, or named no session, cannot be followed up", "codex", async (w) => {
  for (
    const arrange of [
      () => w.does(reports("codex", "No.", "failed")),
      () => w.does(`${reports("codex")}; exit 9`),
      () => w.worker("codex", reports("codex")),
    ]
  ) {
    arrange();
    const { observe, next } = await firstRun(w);
    assert.equal(observe.backend_session.persistence, "unavailable");
    assertFails(await w.prepare(next), 5, /follow-up unavailable: /);
  }
  assert.ok(eventKinds((await firstRun(w)).observe).includes("resume_unavailable"));
});

test("a follow-up is refused when the record or the repository does not fit", "claude", async (w) => {
  const { observe, next } = await firstRun(w);
  const refused = async (call, options?) =>
    assertFails(await w.prepare(call, options), 5, /follow-up unavailable: /);
  for (
    const [key, field, value] of [
      ["backend_session", "resume_id", ""],
      ["backend_session", "backend", "grok"],
      ["backend_session", "model", "gpt-5"],
      ["backend_session", "home_dir", join(w.work, "claude-config")],
      ["lineage", "lineage_id", null],
      ["run_context", "git_head", "--help"],
      ["run_context", "git_head", null],
    ]
  ) {
    const edited = { ...observe, [key]: { ...observe[key], [field]: value } };
    await refused({ last: `followup=${w.write("../edited.json", JSON.stringify(edited))}` });
  }
  for (const text of ["{", "null"]) await refused({ last: `followup=${w.write("../edited.json", text)}` });
  w.sh("git clone -q . ../clone; git worktree add -q ../linked; mkdir sub; ln -s repo ../alias");
  for (const cwd of ["clone", "linked", "tmp"]) await refused(next, { cwd: join(w.root, cwd) });
  await w.prepared(next, { cwd: join(w.root, "alias/sub") });
  assertFails(await w.prepare({ ...next, type: "explore" }), 2);
  w.sh("git commit -q --amend -m rewritten");
  await refused(next);
});

test("a resumable run needs a commit", "claude", async (w) => {
  w.sh("git init -q ../empty");
  for (const cwd of [w.tmp, join(w.root, "empty")]) {
    const run = await w.prepare({ last: "resumable" }, { cwd });
    assert.notEqual(run.code, 0);
    assert.match(run.stderr, /commit/);
  }
});

test("dispatch refuses a follow-up with no handle or a private home", CLIS, async (w) => {
  const plan = await w.prepared((await firstRun(w)).next);
  w.sh(`rm ../${w.cli}.stdin`);
  for (const wrong of [{ resume_id: "" }, { resume_id: "--last" }, { backend_session_home: w.tmp }]) {
    assert.equal((await w.dispatch({ ...plan, ...wrong })).code, 5, JSON.stringify(wrong));
  }
  assert.equal(w.called, undefined);
});

test("a follow-up of a session that is gone starts nothing", "claude", async (w) => {
  const plan = await w.prepared((await firstRun(w)).next);
  w.sh("rm -r ~/.claude/projects ../claude.stdin");
  assertFails(await w.dispatch(plan), 5, /follow-up unavailable: /);
  assert.equal(w.called, undefined);
});

test("a new thread's report is not passed off as the follow-up's", "codex", async (w) => {
  const plan = await w.prepared((await firstRun(w)).next);
  w.worker("codex", `trap '' TERM; ${print(opening("codex", "another"))}; ${reports("codex")}`);
  assertSubset(await w.dispatch(plan), {
    code: 5,
    response: { status: "failed" },
    observe: { backend_session: { persistence: "unavailable" } },
  });
});

test("a follow-up's usage is its own, though the CLI gives running totals", CLIS, async (w) => {
  const spend = (n) =>
    w.does(reports(w.cli, "Done.", "completed", {
      ...w.cli === "codex" && { usage: { input_tokens: 300 * n, output_tokens: 60 * n } },
      total_cost_usd: n / 4,
    }));
  spend(1);
  const { next } = await firstRun(w);
  spend(2);
  const { observe } = await w.dispatch(await w.prepared(next));
  assertSubset(observe.usage, {
    input_tokens: 300,
    output_tokens: 60,
    cost_usd: w.cli === "claude" ? 0.25 : null,
  });
});

test("exit 5 is for follow-ups alone", "codex", async (w) => {
  w.does("echo 'MCP server: session not found' >&2; exit 9");
  assert.equal((await w.delegate()).code, 9);
});
