import assert from "node:assert/strict";
import { after, assertSubset } from "../protocol/world.ts";
import { closing, print } from "../relay/world.ts";
import { EDIT, GATE, test } from "./run_world.ts";
import { until } from "../support/scratch.ts";

const fails = (message) =>
  `${print(...closing("claude", message, { is_error: true, total_cost_usd: 0.5 }))}; exit 1`;
const LIMITED = fails("API Error: 429 rate limit exceeded");
const turns = ({ attempts }) => attempts.map(({ agent, model, error }) => [agent, model, error?.kind]);

test("the next worker keeps the edits and is told of them; usage counts once", "claude", async (w) => {
  w.does(`${EDIT}\n${LIMITED}`);
  w.also("codex", "echo new > b.txt");
  const run = await w.json("run", "the task", "--model", "opus@high", "--fallback", "gpt-5.1");
  assertSubset(run, { code: 0, agent: "codex", model: "gpt-5.1", error: null });
  assertSubset(run.usage, { inputTokens: 600, outputTokens: 120, costUsd: 0.5 });
  assert.deepEqual(turns(run), [["claude", "opus@high", "rate_limit"], ["codex", "gpt-5.1", undefined]]);
  assert.deepEqual(run.changes.map(({ path }) => path), ["a.txt", "b.txt"]);
  const { stdin, argv } = w.call("codex");
  assert.match(stdin, /the task.*earlier worker.*modified "a\.txt"/s);
  assert.doesNotMatch(argv.join(" "), /high|resume/);
  assert.match(
    (await w.text("status", "last")).stdout,
    /^attempts: claude:opus@high \(rate_limit\), codex:gpt-5.1$/m,
  );
  assertSubset(await w.json("followup", "last", "more"), { code: 0, agent: "codex", model: "gpt-5.1" });
});

test(
  "a missing CLI, an overload and a missing model each move on, at the same level",
  "claude",
  async (w) => {
    w.does(`case "$*" in *opus*) ${fails("API Error: 529 Overloaded")} ;; esac
    ${fails("There's an issue with the selected model (nope). It may not exist")}`);
    w.also("codex");
    const run = await w.json("run", "x", "--read-only", "--agent", "grok", "--fallback", "opus, nope,codex");
    assert.deepEqual(turns(run).map(([, , kind]) => kind), [
      "cli_missing",
      "overloaded",
      "model_not_found",
      undefined,
    ]);
    assertSubset(run, { code: 0, access: "read", agent: "codex", model: null });
    assert.equal(run.enforcedBy, "Codex's read-only sandbox");
  },
);

test("another failure does not move on, and the last model's failure stands", "claude", async (w) => {
  w.does(fails("Invalid API key · Please run /login"));
  assert.deepEqual(turns(await w.json("run", "x", "--fallback", "haiku")), [["claude", null, "auth"]]);
  w.does(LIMITED);
  const run = await w.json("run", "x", "--fallback", "haiku");
  assertSubset(run, { code: 1, model: "haiku", error: { kind: "rate_limit", retryable: true } });
  assert.equal(run.attempts.length, 2);
});

test("one budget covers every attempt", "claude", async (w) => {
  w.does(LIMITED);
  const run = await w.json("run", "x", "--fallback", "sonnet,haiku", "--max-budget-usd", "0.75");
  assert.deepEqual([run.attempts.length, after(w.called.argv, "--max-budget-usd")], [2, "0.25"]);
});

test("a live run shows the worker that has taken over", "claude", async (w) => {
  w.does(LIMITED);
  w.also(
    "codex",
    `${print({ type: "item.completed", item: { type: "agent_message", text: "Mine now." } })}\n${GATE}`,
  );
  const { id } = await w.json("run", "x", "--fallback", "codex", "--detach");
  await w.pid("worker");
  assert.equal((await w.json("status", id)).agent, "codex");
  await until(
    "the log has it",
    async () => /^-- turn 2: codex\nMine now\.$/m.test((await w.text("logs", id)).stdout),
  );
  await w.text("cancel", id);
});
