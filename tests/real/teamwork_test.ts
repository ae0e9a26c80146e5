// Steering, reviews, best-of, quotas and images, on the real Claude Code and Codex.
import assert from "node:assert/strict";
import { join } from "node:path";
import { CLAUDE_SANDBOX, needs } from "../support/programs.ts";
import { exists, until } from "../support/scratch.ts";
import { bothWorld, realWorld, REPORTED, WORKERS } from "./world.ts";

const test = needs(CLAUDE_SANDBOX);
const PNG =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";

/** A subscription's limit that ends at `reset`, as each CLI's server reports it. */
function limit(cli, { scratch }, reset) {
  const named = (prefix, values) =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [prefix + name, String(value)]));
  if (cli === "codex") {
    const headers = named("x-codex-primary-", {
      "used-percent": 100,
      "window-minutes": 300,
      "reset-at": reset,
    });
    return { status: 429, once: true, error: { type: "usage_limit_reached" }, headers };
  }
  delete scratch.env.ANTHROPIC_API_KEY;
  scratch.env.CLAUDE_CODE_OAUTH_TOKEN = "dummy";
  const values = {
    status: "rejected",
    reset,
    "representative-claim": "five_hour",
    "7d-utilization": 0.42,
    "7d-reset": reset,
  };
  return { status: 429, once: true, headers: named("anthropic-ratelimit-unified-", values) };
}

for (const [cli, test] of WORKERS) {
  test(`real ${cli}: a steer is in the model's next request, and the work so far stays`, async () => {
    await using w = await realWorld(cli);
    const gate = join(w.scratch.tmp, "gate");
    w.model.script = [
      { shell: `echo half > b.txt; touch ${gate}.waits; until [ -e ${gate} ]; do sleep 0.05; done` },
      { shell: "cp b.txt c.txt" },
      REPORTED,
    ];
    const done = w.delegate(["run", "Write b."]);
    await until("its command runs", () => exists(`${gate}.waits`));
    const steered = w.delegate(["steer", "last", 'Say "ünï"\nplease']);
    // Claude Code finishes its command first, and Codex is stopped in it.
    if (cli === "claude") {
      await until(
        "it is queued",
        () =>
          w.scratch.sh("cat $HOME/.local/state/delegate/runs/*/*/events.jsonl").match(/"queued"/g)?.length ===
          2,
      );
      Deno.writeTextFileSync(gate, "");
    }
    assert.equal((await steered).code, 0);
    const run = await done;
    assert.deepEqual(
      [run.status, run.attempts.length, w.scratch.read("c.txt")],
      ["completed", cli === "claude" ? 1 : 2, "half\n"],
    );
    assert.match(w.model.requests[1].text, /Write b\.[^]*ünï/);
  });

  test(`real ${cli}: an image reaches the model, whatever its name`, async () => {
    await using w = await realWorld(cli, [REPORTED]);
    const path = w.scratch.write("../home/a shot, 1.dat", Uint8Array.fromBase64(PNG));
    assert.equal((await w.delegate(["run", "Match this.", "--image", path])).status, "completed");
    assert.match(
      w.model.requests[0].text,
      cli === "claude" ? /"media_type":"image\/png"/ : /data:image\/png;base64/,
    );
  });

  test(`real ${cli}: usage shows a window that is used up, and --fallback then passes over the CLI`, async () => {
    await using w = await bothWorld();
    const [own, spare, next] = cli === "claude" ? [w.model, w.other, "codex"] : [w.other, w.model, "claude"];
    const reset = Math.floor(Date.now() / 1000) + 3600;
    own.script = [limit(cli, w, reset)];
    assert.equal((await w.delegate(["run", "Fix.", "--agent", cli])).error.kind, "rate_limit");
    const [{ agent, windows }] = (await w.delegate(["usage"])).quotas;
    const resetsAt = new Date(reset * 1000).toISOString();
    assert.deepEqual(
      [agent, windows.find(({ name }) => name === "5h")],
      [cli, { name: "5h", usedPercent: 100, resetsAt }],
    );
    assert.match((await w.scratch.run("delegate", ["usage"])).stdout, /5h 100% until/);
    const asked = own.requests.length;
    spare.script = [REPORTED];
    const run = await w.delegate(["run", "Fix.", "--agent", cli, "--fallback", next]);
    assert.deepEqual(
      [run.status, run.attempts.map(({ agent }) => agent), own.requests.length],
      ["completed", [next], asked],
    );
    own.script = [REPORTED, REPORTED];
    await w.delegate(["run", "Fix.", "--agent", cli]);
    assert.equal((await w.delegate(["run", "Fix.", "--agent", cli, "--fallback", next])).agent, cli);
  });

  test(`real ${cli}: --wait-for-reset sleeps, and resumes the session`, async () => {
    await using w = await realWorld(cli);
    const seconds = (more) => Math.floor(Date.now() / 1000) + more;
    let reset = 0;
    limit(cli, w, 0);
    w.model.script = [
      { shell: "echo half > b.txt; echo first-turn" },
      () => limit(cli, w, reset = seconds(5)),
      () => Date.now() >= reset * 1000 ? REPORTED : { status: 400 },
      limit(cli, w, seconds(3600)),
    ];
    const run = await w.delegate(["run", "Fix.", "--wait-for-reset"]);
    assert.deepEqual(
      [run.status, run.changes.length, run.attempts[0].error.kind],
      ["completed", 1, "rate_limit"],
    );
    assert.match(w.model.toolResults.join(), /first-turn/);

    const sleeper = w.delegate(["run", "Fix.", "--wait-for-reset"]);
    await until("it sleeps", async () => (await w.delegate(["status", "last"])).resumesAt);
    assert.match((await w.delegate(["steer", "last", "Hurry."])).error.message, /sleeps until/);
    await w.delegate(["cancel", "last"]);
    assert.equal((await sleeper).status, "cancelled");
  });
}

test("real: Codex reviews Claude's run, and Claude mends the finding through --from", async () => {
  await using w = await bothWorld();
  const findings = [{
    file: "b.txt",
    line: 1,
    severity: "high",
    title: "A typo in teh word",
    body: "Write the.",
  }];
  w.model.script = [{ shell: "echo teh > b.txt" }, REPORTED, { shell: "echo the > b.txt" }, REPORTED, {
    report: { summary: "Fine.", findings: [] },
  }];
  w.other.script = [{ report: { summary: "One typo.", findings } }];
  await w.delegate(["run", "Write b."]);
  const review = await w.delegate(["review", "last"]);
  assert.deepEqual([review.code, review.agent, review.findings], [0, "codex", findings]);
  assert.match(w.other.requests[0].text, /\+teh/);
  const mended = await w.delegate(["run", "--from", "last", "--verify", "grep the b.txt"]);
  assert.deepEqual([mended.status, mended.agent], ["completed", "claude"]);
  assert.match(w.model.requests[2].text, /A typo in teh word/);
  assert.deepEqual((await w.delegate(["review", "--by", "claude"])).findings, []);
});

test("real: a best-of across both delivers the only attempt that passes", async () => {
  await using w = await bothWorld();
  w.model.script = [{ shell: "echo wrong > a.txt; echo x > stray.txt" }, REPORTED];
  w.other.script = [{ shell: "echo right > a.txt" }, REPORTED, REPORTED];
  const run = await w.delegate([
    "run",
    "Fix a.",
    "--best-of",
    "claude,codex",
    "--verify",
    "grep right a.txt",
  ]);
  assert.deepEqual([run.status, run.candidates.map(({ chosen }) => chosen)], ["completed", [false, true]]);
  assert.deepEqual([w.scratch.sh("git status --short"), w.scratch.read("a.txt")], [" M a.txt\n", "right\n"]);
  assert.equal((await w.delegate(["followup", "last", "Anything else?"])).status, "completed");
  assert.match(w.other.requests[2].text, /Fix a\.[^]*Anything else/);
});

test("real claude: a reading worker has a shell for git log -S, which cannot write", async () => {
  await using w = await realWorld("claude", [{ shell: "git log -S one --format=%s; touch b.txt" }, REPORTED]);
  await w.delegate(["run", "Who wrote one?", "--type", "explore"]);
  assert.match(w.model.toolResults[0], /start[^]*Read-only/);
});
