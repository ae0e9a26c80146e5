// Usage, timing, cost estimates and the metrics file.
import assert from "node:assert/strict";
import { join } from "node:path";
import { print } from "../relay/world.ts";
import { readJson } from "../support/scratch.ts";
import { assertSubset, MODELS, reports, REQUEST, test, TIME } from "./world.ts";

const SOURCES = {
  claude: ["claude_stream_json", "claude_stream_json", true],
  codex: ["codex_json", "codex_json", true],
  devin: ["devin_atif_export", "devin_atif", null],
  agent: ["cursor_json", "cursor_stream_json", null],
};

const spends = (w, extra) => w.does(reports(w.cli, "Done.", "completed", extra));

test("usage and timing name their source", Object.keys(MODELS), async (w) => {
  const [source, measurement_source, structured_output_parse] = SOURCES[w.cli];
  const { observe } = await w.delegate();
  assertSubset(observe, {
    usage: { input_tokens: 300, output_tokens: 60, total_tokens: 360, measurement: "measured", source },
    timing: { measurement_source, structured_output_parse },
  });
  assert.ok(observe.timing.total_ms >= 0);
});

test("turns and tool calls are counted, and a reported cost is not estimated", "claude", async (w) => {
  const tool = { type: "assistant", message: { content: [{ type: "tool_use", name: "Read" }] } };
  w.does(
    `${print(tool, tool)}; ${reports("claude", "Done.", "completed", { num_turns: 3, total_cost_usd: 0.5 })}`,
  );
  assertSubset((await w.delegate()).observe, {
    timing: { model_turns: 3, tool_calls: 2 },
    usage: { cost_usd: 0.5, cost_usd_estimated: undefined },
  });
});

test("usage that the CLI does not give is estimated from the text", "codex", async (w) => {
  spends(w, { usage: undefined });
  const { usage } = (await w.delegate({}, { stdin: "x".repeat(4000) })).observe;
  assertSubset(usage, {
    ...{ measurement: "estimated", source: "chars_4", estimation_basis: "protocol_payload_only" },
    cost_usd_estimated: undefined,
  });
  assert.ok(usage.input_tokens >= 1000 && usage.input_tokens < 1100, usage.input_tokens);
});

test("cost is estimated from the installed prices, which never gate a run", "codex", async (w) => {
  await w.run("delegate", ["install", "delegate-chore"]);
  const skill = join(w.repo, ".claude/skills/delegate-chore");
  const { models } = readJson(join(skill, "model-token-prices.json"));
  const price = models.find(({ model }) => model === "gpt-5.6-sol");
  const usageOf = async (model) =>
    (await w.script(join(skill, "scripts/run.sh"), ["chore", "M", model, "", "caller"])).observe.usage;
  spends(w, { usage: { input_tokens: 3e6, cached_input_tokens: 1e6, output_tokens: 1e6 } });
  assertSubset(await usageOf("gpt-5.6@high"), {
    cost_usd: null,
    cost_usd_estimated: 2 * price.input + price.cached_input + price.output,
    cost_estimate_basis: "cached_input_rate_applied",
    pricing_source: "model-token-prices.json:openai",
  });
  assertSubset(await usageOf("gpt-unpriced"), { input_tokens: 3e6, cost_usd_estimated: undefined });
  spends(w, { usage: { input_tokens: 1e6, output_tokens: 0 } });
  assertSubset(await usageOf("gpt-5.6-sol"), {
    cost_usd_estimated: price.input,
    cost_estimate_basis: "uncached_input_rate_upper_bound",
  });
  w.write(".claude/skills/delegate-chore/model-token-prices.json", "{");
  assertSubset(await usageOf("gpt-5.6-sol"), { input_tokens: 1e6 });
});

test("each step appends one line of metrics", "claude", async (w) => {
  w.env.DELEGATE_METRICS_FILE = join(w.root, "metrics.jsonl");
  await w.prepare({ chain: '["chore"]' });
  const { json } = await w.delegate();
  const request_file = `${json.run_dir}_req.json`;
  await w.run("read-request", [request_file, "1"]);
  await w.run("build-response", ["failed", "me", "../r.json"], { stdin: "旗\n" });
  await w.script("prepare-imagegen", ["", "caller"]);
  const lines = w.read("../metrics.jsonl").trimEnd().split("\n").map((line) => JSON.parse(line));
  const byKind = Object.groupBy(lines, ({ kind }) => kind);
  const { response_file, observe_file } = json;
  const body = {
    bytes: REQUEST.length,
    chars: REQUEST.length,
    estimated_tokens: Math.ceil(REQUEST.length / 4),
  };
  assertSubset(byKind, {
    build_request: {
      0: { request_file, body, request: { sections: 2, bytes: Deno.statSync(request_file).size } },
    },
    prepare: {
      length: 1,
      0: { type_env: "DELEGATE_TEST_MODEL", default_model: "haiku", observe_file, body },
    },
    prepare_imagegen: { length: 1, 0: { task_type_chain: ["imagegen"], duration_ms: undefined } },
    dispatch: {
      length: 1,
      0: { backend: "claude", exit_code: 0, response_present: true, tool_calls: 0, total_ms: undefined },
    },
    read_response: { length: 1, 0: { selector: "auto", inline: true, threshold: 10240, response_file } },
    read_request: { length: 1, 0: { selector: "1", task_type: "chore", request: { sections: 2 } } },
  });
  assertSubset(byKind.build_response!.at(-1), { status: "failed", body: { bytes: 4, chars: 2 } });
  for (const { ts } of lines) assert.match(ts, TIME);
  assert.equal((await w.delegate({}, { env: { DELEGATE_METRICS_FILE: w.repo } })).code, 0);
});
