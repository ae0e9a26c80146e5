import assert from "node:assert/strict";
import { join } from "node:path";
import { assertSubset, reports } from "../protocol/world.ts";
import { print } from "../relay/world.ts";
import { task, test } from "./batch_world.ts";

const costing = (usd) => reports("claude", undefined, undefined, { total_cost_usd: usd });
const byKey = ({ rows }) => Object.fromEntries(rows.map((row) => [row.key, row]));

test("usage adds up every headless door, and counts a batch's tasks once", async (w) => {
  assert.equal((await w.text("usage")).stdout, "No runs yet.\n");
  w.plan([task("b"), task("c")], { defaults: { model: "opus@high", type: "implement" } });
  await w.batch();
  await w.batch();
  w.does(costing(0.25));
  await w.relay(["--model", "opus"]);
  await w.delegate();
  await w.json("run", "x", "--model", "claude:haiku");
  const usage = await w.json("usage", "--by", "model");
  assertSubset(usage.total, { runs: 5, inputTokens: 1500, outputTokens: 300, measuredUsd: 1.75 });
  assertSubset(byKey(usage), { opus: { runs: 3, measuredUsd: 1.25 }, haiku: { runs: 2, measuredUsd: 0.5 } });
  assertSubset(byKey(await w.json("usage", "--by", "type")), { implement: { runs: 2 }, chore: { runs: 1 } });
});

test("usage keeps the kinds of cost apart, and unknown is not zero", async (w) => {
  w.does(costing(0.25));
  await w.json("run", "x");
  w.worker("claude", `${print({ type: "system", subtype: "init", apiKeySource: "none" })}\n${costing(2)}`);
  await w.json("run", "x");
  for (const model of ["gpt-5.1", "unheard-of"]) await w.json("run", "x", "--model", `codex:${model}`);
  w.worker("codex", "exit 1");
  await w.json("run", "x", "--model", "codex:silent");
  const { claude, codex } = byKey(await w.json("usage", "--by", "agent"));
  assertSubset(claude, { measuredUsd: 0.25, apiEquivalentUsd: 2, estimatedUsd: null, unknownCostRuns: 0 });
  assertSubset(codex, { measuredUsd: null, apiEquivalentUsd: null, unknownCostRuns: 2, unknownTokenRuns: 1 });
  assert.ok(codex.estimatedUsd > 0);
  assertSubset(byKey(await w.json("usage", "--by", "model")).silent, {
    inputTokens: null,
    estimatedUsd: null,
  });
  const { stdout } = await w.text("usage", "--by", "model");
  assert.match(stdout, /^silent +1( +-){5} +1$/m);
  assert.match(stdout, /^total +5 +1\.2k\+ +240\+ +\$0\.25 +\$0\.\d+ +\$2\.00 +2$/m);
  assert.doesNotMatch(stdout, /.{81}/);
});

test("usage goes by the local day, and narrows by --since and --here", async (w) => {
  await w.json("run", "old");
  const [{ dir, record }] = w.runs();
  Deno.writeTextFileSync(
    join(dir, "run.json"),
    JSON.stringify({ ...record, startedAt: "2020-01-01T23:30:00Z" }),
  );
  await w.json("run", "new", "--cd", w.tmp);
  w.env.TZ = "Asia/Tokyo";
  const days = async (...flags) => Object.keys(byKey(await w.json("usage", ...flags)));
  const [first, today] = await days();
  assert.equal(first, "2020-01-02");
  assert.deepEqual([await days("--here"), await days("--since", "2d")], [[first], [today]]);
  assert.deepEqual(await days("--since", first), [first, today]);
  await w.refuses(["usage", "--since", "01/02/2020"], /use a date such as/);
  await w.refuses(["usage", "model"], /--by/);
});
