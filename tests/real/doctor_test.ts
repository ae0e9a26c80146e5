// What doctor says of the real CLIs, against what they then send.
import assert from "node:assert/strict";
import { join } from "node:path";
import { doctor, listFiles } from "../commands/doctor_world.ts";
import { ModelServer } from "../support/model_server.ts";
import { useRealCli } from "../support/real_clis.ts";
import { executables, Scratch } from "../support/scratch.ts";

const CONFIG = "../home/.codex/config.toml";

/** Runs a CLI for one turn, and returns its request. */
async function request(scratch, model, cli, args) {
  model.script = [{ text: "Done." }];
  const { code, stdout, stderr } = await scratch.run(join(scratch.bin, cli), args, { stdin: "Hello." });
  assert.equal(code, 0, stdout + stderr);
  return model.requests.at(-1);
}

/** Adds credentials from the weakest up. Each must be the one that doctor names and that the CLI sends. */
async function assertPrecedence(scratch, model, cli, args, steps) {
  for (const [index, [source, add]] of steps.entries()) {
    add(`secret-${index}`);
    const report = await doctor(scratch);
    assert.match(report.cli[cli].credential, source);
    assert.doesNotMatch(report.stdout, /secret-/);
    const { headers } = await request(scratch, model, cli, args);
    assert.match(
      `${headers.get("authorization")} ${headers.get("x-api-key")}`,
      new RegExp(`secret-${index}`),
    );
  }
}

Deno.test("real CLIs: doctor finds them logged out, and leaves their homes as they were", async () => {
  await using scratch = new Scratch();
  await using model = new ModelServer();
  for (const cli of ["claude", "codex"]) await useRealCli(scratch, cli, model);
  delete scratch.env.ANTHROPIC_API_KEY;
  scratch.write(CONFIG, "");
  const before = listFiles(scratch);
  const { cli, found } = await doctor(scratch, { args: ["--timeout", "1m"] });
  assert.match(`${cli.claude.version} ${cli.codex.version}`, /^[\d.]+ [\d.]+$/);
  assert.deepEqual(
    [found["claude.login"].lines, found["codex.login"].lines],
    [["claude auth login"], ["codex login"]],
  );
  assert.equal(listFiles(scratch), before);
  assert.equal(model.requests.length, 0);
});

Deno.test("real claude: doctor names the credential that it sends", async () => {
  await using scratch = new Scratch();
  await using model = new ModelServer();
  await useRealCli(scratch, "claude", model);
  delete scratch.env.ANTHROPIC_API_KEY;
  const json = (path, value) => scratch.write(path, JSON.stringify(value));
  const login = { refreshToken: "r", expiresAt: 4e12, scopes: ["user:inference"], subscriptionType: "max" };
  await assertPrecedence(
    scratch,
    model,
    "claude",
    ["-p"],
    [
      [
        /^the API key in .*\.claude\.json$/,
        (primaryApiKey) => json("../home/.claude.json", { primaryApiKey }),
      ],
      [
        /^the subscription in /,
        (accessToken) =>
          json("../home/.claude/.credentials.json", { claudeAiOauth: { ...login, accessToken } }),
      ],
      [/^CLAUDE_CODE_OAUTH_TOKEN$/, (key) => scratch.env.CLAUDE_CODE_OAUTH_TOKEN = key],
      [/^apiKeyHelper in /, (key) => json("../home/.claude/settings.json", { apiKeyHelper: `echo ${key}` })],
      [/^ANTHROPIC_API_KEY$/, (key) => scratch.env.ANTHROPIC_API_KEY = key],
      [
        /^ANTHROPIC_API_KEY in .*home/,
        (key) => json("../home/.claude/settings.json", { env: { ANTHROPIC_API_KEY: key } }),
      ],
      [
        /^ANTHROPIC_API_KEY in .*repo/,
        (key) => json(".claude/settings.json", { env: { ANTHROPIC_API_KEY: key } }),
      ],
      [/^ANTHROPIC_AUTH_TOKEN$/, (key) => scratch.env.ANTHROPIC_AUTH_TOKEN = key],
    ],
  );
});

Deno.test("real codex: doctor names the credential that it sends", async () => {
  await using scratch = new Scratch();
  await using model = new ModelServer();
  await useRealCli(scratch, "codex", model);
  const ownKey = scratch.read(CONFIG);
  scratch.write(CONFIG, ownKey.replace(/env_key.*/, "requires_openai_auth = true"));
  scratch.env.OPENAI_API_KEY = "ignored";
  assert.equal((await doctor(scratch)).cli.codex.login, "logged_out");
  await assertPrecedence(
    scratch,
    model,
    "codex",
    ["exec", "-"],
    [
      [
        /^the API key in .*auth\.json$/,
        (key) => scratch.write("../home/.codex/auth.json", `{"OPENAI_API_KEY":"${key}"}`),
      ],
      [/^CODEX_API_KEY$/, (key) => scratch.env.CODEX_API_KEY = key],
      [/^MOCK_API_KEY$/, (key) => scratch.write(CONFIG, ownKey) && (scratch.env.MOCK_API_KEY = key)],
    ],
  );
  delete scratch.env.MOCK_API_KEY;
  assert.match((await doctor(scratch)).found["codex.login"].fix, /Export MOCK_API_KEY/);
});

Deno.test("real codex: doctor's lines are accepted, and it is right about subagents being off", async () => {
  await using scratch = new Scratch();
  await using model = new ModelServer([{ tool: "list_agent_models", input: {} }, { text: "Done." }]);
  const codex = await useRealCli(scratch, "codex", model);
  const { lines } = (await doctor(scratch)).found["codex.subagent_defaults"];
  const config = `${scratch.read(CONFIG)}${lines.join("\n")}\n`;
  scratch.write(CONFIG, config);
  await scratch.run(codex, ["exec", "-"], { stdin: "Hello." });
  assert.ok(model.toolResults[0].includes(/"(.*)"/.exec(lines[1])[1]), model.toolResults[0]);

  for (
    const [text, ids] of [
      [config, []],
      [`${config}enabled = false`, ["codex.agents.enabled"]],
      [`features.multi_agent_v2 = true\n${config}enabled = false`, []],
      [`features.multi_agent = false\nmodel = "gpt-5.5"\n${config}`, ["codex.features.multi_agent"]],
    ]
  ) {
    scratch.write(CONFIG, text);
    assert.deepEqual(Object.keys((await doctor(scratch)).found).filter((id) => id.startsWith("codex.")), ids);
    assert.equal(
      (await request(scratch, model, "codex", ["exec", "-"])).text.includes("spawn_agent"),
      !ids.length,
    );
  }
});

Deno.test("real codex: doctor works inside the read-only sandbox, and names it", async () => {
  await using scratch = new Scratch();
  await using model = new ModelServer();
  const codex = await useRealCli(scratch, "codex", model);
  const args = [
    "sandbox",
    "-c",
    "sandbox_mode=read-only",
    "--",
    join(executables, "delegate"),
    "doctor",
    "--json",
  ];
  const { stdout, stderr } = await scratch.run(codex, args);
  assert.ok(stdout, stderr);
  const problems = JSON.parse(stdout).findings.filter(({ level }) => level === "problem");
  assert.deepEqual(problems.map(({ id }) => id), ["codex.sandbox"]);
});
