// The installed skill, against the requests that the real Codex sends.
import assert from "node:assert/strict";
import { join } from "node:path";
import { ModelServer } from "../support/model_server.ts";
import { useRealCli } from "../support/real_clis.ts";
import { exists, Scratch } from "../support/scratch.ts";

const SKILL = ".agents/skills/codex-orchestration";

async function install(scratch, ...args) {
  const { code, stdout, stderr } = await scratch.run("delegate", ["install", "--json", ...args]);
  assert.equal(code, 0, stderr);
  return JSON.parse(stdout).skills;
}

/** The calls in one column of the skill's table, as `[tool, parameters]`. */
function callsIn(text, version) {
  const rows = text.split("\n").filter((line) => line.startsWith("| ")).map((line) => line.split("|"));
  const column = rows[0].indexOf(` ${version} `);
  return rows.slice(1).flatMap((row) => [...row[column].matchAll(/`(\w+)\((.*?)\)`/g)])
    .map(([, name, parameters]) => [name, parameters.match(/\w+/g) ?? []]);
}

Deno.test("real codex: the skill's tools and parameters are those of V1 and V2", async () => {
  await using scratch = new Scratch();
  await using model = new ModelServer([{ text: "Done." }, { text: "Done." }]);
  const codex = await useRealCli(scratch, "codex", model);
  await install(scratch, "codex-orchestration");
  const text = scratch.read(`${SKILL}/SKILL.md`);
  const waits = /(\d+) to (\d+)/.exec(text).slice(1).map(Number);

  // A model that Codex has no preset for gets V1, with the tools spelled out in the request.
  for (
    const [version, namespace, flags] of [
      ["V2", "collaboration", []],
      ["V1", "multi_agent_v1", [
        "-m",
        "other",
      ]],
    ]
  ) {
    const { code, stderr } = await scratch.run(codex, ["exec", ...flags, "-"], { stdin: "Hello." });
    assert.equal(code, 0, stderr);
    const request = model.requests.at(-1);
    const offered = request.body.tools ?? request.body.input.flatMap(({ tools = [] }) => tools);
    const schemas = Object.fromEntries(
      offered.find(({ name }) => name === namespace).tools.map(({ name, parameters }) => [name, parameters]),
    );
    const calls = callsIn(text, version);
    assert.deepEqual(new Set(calls.map(([name]) => name)), new Set(Object.keys(schemas)), version);
    for (const [name, parameters] of calls) {
      const { properties, required = [] } = schemas[name];
      assert.deepEqual(parameters.filter((key) => !properties[key]), [], `${version} ${name} has no such`);
      assert.deepEqual(required.filter((key) => !parameters.includes(key)), [], `${version} ${name} needs`);
    }
    const [min, max] = /min (\d+), max (\d+)/.exec(schemas.wait_agent.properties.timeout_ms.description)
      .slice(1);
    assert.ok(waits.every((ms) => ms >= Number(min) && ms <= Number(max)));
    assert.match(request.text, /"name":"list_agent_models"/);
    if (version === "V2") assert.match(schemas.spawn_agent.properties.fork_turns.description, /`none`/);
  }
});

Deno.test("real codex: it lists the installed skills, and the skill's script runs in its sandbox", async () => {
  await using scratch = new Scratch();
  await using model = new ModelServer([{ shell: `sh ${SKILL}/scripts/delegate-env.sh` }, { text: "Done." }]);
  const codex = await useRealCli(scratch, "codex", model);
  const skills = await install(scratch, "--all");
  const { code, stderr } = await scratch.run(codex, ["exec", "-s", "workspace-write", "-"], {
    stdin: "Hello.",
  });
  assert.equal(code, 0, stderr);
  for (const name of skills) {
    const userOnly = scratch.read(`.agents/skills/${name}/SKILL.md`).includes(
      "disable-model-invocation: true",
    );
    assert.equal(model.requests[0].text.includes(`/${name}/SKILL.md`), !userOnly, name);
  }
  assert.match(model.toolResults[0], /Git metadata +read-only.*To finish +Ask for escalated permissions/s);
});

Deno.test("install offers codex-orchestration only where Codex is on PATH", async () => {
  await using scratch = new Scratch();
  scratch.worker("claude", "");
  await install(scratch);
  assert.ok(!exists(join(scratch.repo, SKILL)));
  scratch.worker("codex", "");
  assert.ok((await install(scratch)).includes("codex-orchestration"));
});
