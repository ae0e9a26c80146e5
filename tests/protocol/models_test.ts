// Which CLI a model's name picks, and how the name and its effort reach it.
import assert from "node:assert/strict";
import { after, assertFails, assertSubset, test } from "./world.ts";

const ROUTES = {
  claude: [["opus@max", "opus", "max"], ["GPT-5", "GPT-5"], ["sonnet[1m]@low", "sonnet[1m]", "low"]],
  codex: [["gpt-5.5@ultra", "gpt-5.5", "ultra"], ["gpt5", "gpt5"]],
  devin: [
    ["devin-kimi-k3", "kimi-k3"],
    ["devin-kimi-k3@max", "kimi-k3-max"],
    ["devin-glm-5", "glm-5"],
    ["swe-1.7", "swe-1.7"],
  ],
  agent: [
    ["cursor-glm-5.2", "glm-5.2"],
    ["cursor-glm-5.2@high", "glm-5.2[reasoning=high]"],
    ["cursor-grok-4.5", "grok-4.5"],
    ["cursor-grok-4.5@low", "cursor-grok-4.5-low"],
    ["cursor-grok-4.6", "cursor-grok-4.6-high"],
    ["cursor-grok-4.6-fast", "cursor-grok-4.6-high-fast"],
    ["cursor-grok-4.6-fast@xhigh", "cursor-grok-4.6-xhigh-fast"],
    ["cursor-gpt-5", "gpt-5"],
    ["composer-2.5", "composer-2.5"],
  ],
};

test("a model reaches its CLI under the name that the CLI knows", Object.keys(ROUTES), async (w) => {
  for (const [model, name, effort] of ROUTES[w.cli]) {
    const { code, output, observe } = await w.delegate({ model });
    assert.equal(code, 0, output);
    const { argv } = w.called;
    const codexEffort = argv.join(" ").match(/model_reasoning_effort=(\w+)/)?.[1];
    assert.deepEqual(
      [after(argv, "--model") ?? after(argv, "-m"), after(argv, "--effort") ?? codexEffort],
      [name, effort],
    );
    assertSubset(observe.run, {
      model,
      backend: w.cli === "agent" ? "cursor" : w.cli,
      effort: { requested: model.split("@")[1] ?? null },
    });
  }
});

const REFUSALS = [
  ["opus@ultra", "low|medium|high|xhigh|max"],
  ["opus@High", "low|medium|high|xhigh|max"],
  ["gpt-5@none", "low|medium|high|xhigh|max|ultra"],
  ["devin-kimi-k3@medium", "low|high|max"],
  ["cursor-glm-5.2@low", "high|max"],
  ["cursor-grok-4.5@xhigh", "low|medium|high"],
  ["cursor-grok-4.6-fast@max", "low|medium|high|xhigh"],
  ["cursor-cursor-grok-4.5", " cursor-grok-4.5"],
  ["cursor-grok-4.5-low", "cursor-grok-4.5@low"],
  ["cursor-grok-4.6-high-fast", "cursor-grok-4.6-fast@high"],
  ["cursor-grok-4.6-xhigh", "cursor-grok-4.6@xhigh"],
  ...["swe-2@high", "devin-x@low", "cursor-gpt-5@high", "@high", "opus@", "opus@low@max"].map((m) => [m, ""]),
  ...["--dangerously-skip-permissions", "two\nlines@x"].map((model) => [model, ""]),
];

test("a bad model or effort is exit 6, in one line that gives the remedy", "claude", async (w) => {
  for (const [model, remedy] of REFUSALS) {
    const run = await w.prepare({ model });
    assertFails(run, 6, /^[^\n]+\n$/);
    assert.ok(run.stderr.replace(/["'`]/g, " ").includes(remedy), run.stderr);
  }
  for (const type of ["imagegen", "xresearch"]) {
    assertFails(await w.prepare({ type, model: "gpt-5@high" }), 6);
  }
});

test("the variable wins over the default unless it is empty", "claude", async (w) => {
  const chosen = (value) => w.prepared({}, { env: { DELEGATE_TEST_MODEL: value } });
  assertSubset(await chosen("opus@low"), { model: "opus@low", model_source: "env" });
  assertSubset(await chosen(""), { model: "haiku", model_source: "default" });
  assert.equal((await w.run("resolve-model", ["UNSET", "haiku"])).stdout, "haiku\n");
  assertFails(await w.run("resolve-model", ["NOT A NAME", "haiku"]), 1);
  assertFails(await w.run("resolve-model", ["UNSET"]), 2);
  assertFails(await w.script("prepare", ["chore", "$(id)", "haiku", "", "caller"]), 1);
});

test("a bad effort at dispatch leaves a failed response and starts nothing", "claude", async (w) => {
  const plan = await w.prepared();
  const { code, stdout, response } = await w.dispatch({ ...plan, model: "haiku@ultra" });
  assert.deepEqual(
    [code, stdout, response.status, w.called],
    [6, `${plan.response_file}\n`, "failed", undefined],
  );
});

test("a missing CLI is exit 3 at dispatch, not at prepare", "claude", async (w) => {
  for (const model of ["gpt-5", "swe-2", "composer-2.5"]) {
    const plan = await w.prepared({ model });
    const { code, stdout, response, observe } = await w.dispatch(plan);
    assert.deepEqual([code, stdout, response.status], [3, `${plan.response_file}\n`, "failed"]);
    assertSubset(observe.state, { phase: "ended", exit_code: 3 });
  }
  assertSubset((await w.delegate({ model: "gpt-5" })).json, { exit_code: 3, content: /codex/ });
});
