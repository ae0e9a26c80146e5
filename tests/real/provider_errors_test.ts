// What the real CLIs make of a provider's refusals.
import assert from "node:assert/strict";
import { join } from "node:path";
import { assertSubset } from "../protocol/world.ts";
import { CLAUDE_SANDBOX, needs } from "../support/programs.ts";
import { realWorld, REPORTED } from "./world.ts";

const inAnHour = () => Math.floor(Date.now() / 1000) + 3600;
const iso = (seconds) => new Date(seconds * 1000).toISOString();
const claudeTest = needs(CLAUDE_SANDBOX);

Deno.test("real codex: each limit of a workspace or a plan is a rate limit", async () => {
  const reached = (type) => ({
    error: { type: "usage_limit_reached" },
    headers: { "x-codex-rate-limit-reached-type": type },
  });
  await using w = await realWorld("codex");
  for (
    const [turn, message] of [
      [reached("workspace_member_credits_depleted"), /out of credits/],
      [reached("workspace_owner_usage_limit_reached"), /hit your spend cap/],
      [{ error: { type: "usage_not_included" } }, /upgrade to Plus/],
    ]
  ) {
    w.model.script = [{ status: 429, ...turn }];
    assertSubset(await w.delegate(["run", "Fix."]), { error: { kind: "rate_limit", message } });
  }
});

Deno.test("real codex: a limit's reset comes from the headers, or else from the message", async () => {
  const reset = inAnHour();
  const headers = {
    "x-codex-primary-used-percent": "100",
    "x-codex-primary-window-minutes": "300",
    "x-codex-primary-reset-at": `${reset}`,
  };
  await using w = await realWorld("codex", [{
    status: 429,
    error: { type: "usage_limit_reached" },
    headers,
  }]);
  assertSubset(await w.delegate(["run", "Fix."]), {
    error: { resetsAt: iso(reset), message: new RegExp(iso(reset)) },
  });
  for (const resets_at of [reset, reset + 3 * 86_400]) {
    w.model.script = [{ status: 429, error: { type: "usage_limit_reached", resets_at } }];
    const { error } = await w.delegate(["run", "Fix."], { env: { TZ: "America/New_York" } });
    assert.equal(error.resetsAt, iso(resets_at - resets_at % 60 + 59));
  }
});

claudeTest(
  "real claude: a subscription's limit has its reset, and a batch does not retry before it",
  async () => {
    const reset = inAnHour();
    const unified = { status: "rejected", reset: `${reset}`, "representative-claim": "five_hour" };
    const headers = Object.fromEntries(
      Object.entries(unified).map(([name, value]) => [`anthropic-ratelimit-unified-${name}`, value]),
    );
    await using w = await realWorld("claude", [{ status: 429, headers }]);
    delete w.scratch.env.ANTHROPIC_API_KEY;
    w.scratch.env.CLAUDE_CODE_OAUTH_TOKEN = "dummy";
    const error = { kind: "rate_limit", resetsAt: iso(reset), message: new RegExp(iso(reset)) };
    assertSubset(await w.delegate(["run", "Fix."]), { error });
    const requests = w.model.requests.length;
    w.scratch.write(
      "../tasks.json",
      JSON.stringify({ tasks: ["a", "b"].map((id) => ({ id, brief: "Fix." })) }),
    );
    assertSubset(await w.delegate(["batch", "../tasks.json", "--jobs", "1"]), {
      error,
      tasks: { 1: { status: "skipped" } },
    });
    assert.equal(w.model.requests.length, 2 * requests);
  },
);

claudeTest("real claude: being out of extra usage is a rate limit", async () => {
  await using w = await realWorld("claude", [{ status: 400, message: "You're out of extra usage" }]);
  assert.equal((await w.delegate(["run", "Fix."])).error.kind, "rate_limit");
});

claudeTest("real claude: Bedrock's refusals get Bedrock's advice", async () => {
  let answer;
  await using server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    () => Response.json({ message: answer[1] }, { status: answer[0] }),
  );
  await using w = await realWorld("claude");
  const url = `http://127.0.0.1:${server.addr.port}`;
  const env = {
    ...{ CLAUDE_CODE_USE_BEDROCK: "1", CLAUDE_CODE_SKIP_BEDROCK_AUTH: "1", ANTHROPIC_BEDROCK_BASE_URL: url },
    ...{ AWS_REGION: "us-east-1", AWS_ENDPOINT_URL: url, AWS_EC2_METADATA_DISABLED: "true" },
    ...{ AWS_ACCESS_KEY_ID: "dummy", AWS_SECRET_ACCESS_KEY: "dummy" },
  };
  answer = [400, "The provided model identifier is invalid."];
  assert.equal((await w.delegate(["run", "Fix.", "--model", "nope"], { env })).error.kind, "model_not_found");
  answer = [403, "The security token included in the request is invalid."];
  const { error } = await w.delegate(["run", "Fix."], { env });
  assertSubset(error, { kind: "auth", message: /AWS credentials/ });
  assert.doesNotMatch(error.message, /claude auth login/);
});

claudeTest("real claude: the text says when an API key pays in place of a subscription", async () => {
  await using w = await realWorld("claude", [REPORTED, REPORTED]);
  const text = async () => (await w.scratch.run("delegate", ["run", "Fix."])).stdout;
  assert.doesNotMatch(await text(), /API key/);
  w.scratch.write(
    join("../home/.claude/.credentials.json"),
    JSON.stringify({ claudeAiOauth: { accessToken: "dummy" } }),
  );
  assert.match(await text(), /API key from ANTHROPIC_API_KEY pays for this run, not your subscription/);
});
