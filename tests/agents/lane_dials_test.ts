// Every dial of a lane reaches its CLI, through each front door.
import assert from "node:assert/strict";
import { laneKeysOf } from "../../src/config/lanes/settings.ts";
import { entrances, subjects, World } from "./world.ts";

const allBut = (...keys) => subjects.map(({ key }) => key).filter((key) => !keys.includes(key));

/** The CLIs with a relay that take each dial. */
const TAKEN_BY = {
  timeout: allBut(),
  model: allBut("vibe", "zcode"),
  readOnly: allBut("warp"),
  effort: ["claude", "codex", "grok", "commandcode", "agy", "copilot", "omp", "pi", "cline", "opencode"],
  sandbox: ["codex", "grok", "cursor"],
  permissionMode: ["qoder", "zcode"],
  provider: ["cline", "pi", "omp"],
  variant: ["opencode"],
  force: ["cursor"],
};

function setLane(world: World, dials) {
  const lanes = { own: { implementer: world.agent.key, ...dials } };
  world.write(
    "../home/.config/delegate-skills/config.json",
    JSON.stringify({ version: "delegate-fleet.v1", lanes }),
  );
}

/** Sends the brief down the lane, and gives the CLI's arguments. */
async function argvFor(world: World, dials, flags: string[] = []) {
  setLane(world, dials);
  world.succeeds();
  // A case's own model would beat the lane's.
  world.given = { ...world.given, flags: [] };
  const run = await world.send([...flags, "--lane", "own"]);
  assert.ok(world.called, run.said);
  return world.called.argv.join(" ");
}

Deno.test("each dial is taken by its CLIs, and by no other", () => {
  for (const { key, agent } of subjects.filter(({ relay }) => relay)) {
    const expected = Object.keys(TAKEN_BY).filter((dial) => TAKEN_BY[dial].includes(key));
    assert.deepEqual([key, laneKeysOf(agent).sort()], [key, expected.sort()]);
  }
});

for (const entrance of entrances.filter(({ relay }) => relay)) {
  const { key, door } = entrance;
  const takes = (dial) => TAKEN_BY[dial].includes(key);

  Deno.test(`agent ${key}, ${door}: a lane's dials reach the CLI`, async () => {
    await using world = new World(entrance);
    const model = takes("model") ? { model: key === "opencode" ? "acme/quince" : "quince" } : {};
    const named = {
      ...model,
      ...takes("variant") ? { variant: "medlar" } : takes("effort") && { effort: "high" },
      ...takes("provider") && { provider: "damson" },
    };
    const argv = await argvFor(world, { ...named, timeout: "5m" }, world.writing);
    for (const value of Object.values(named)) assert.match(argv, new RegExp(`[ =]${value}( |$)`));
    if (!takes("readOnly")) return;
    await argvFor(world, { ...model, readOnly: true });
    assert.equal(world.called!.env.DELEGATE_ACCESS, "read");
  });
}

for (
  const [key, dials, pattern, flags] of [
    ["codex", { sandbox: "read-only" }, /^(?!.*repo"="write").*default_permissions=/],
    ["codex", { sandbox: "danger-full-access" }, /-s danger-full-access/],
    ["grok", { sandbox: "read-only" }, /--deny Edit --deny Write/],
    ["qoder", { permissionMode: "bypass_permissions" }, /bypass_permissions/],
    ["qoder", { permissionMode: "dont_ask" }, /--strict-mcp-config.* accept_edits|^-p .* dont_ask/],
    ["zcode", { permissionMode: "plan" }, /--mode plan/],
    ["cursor", { force: false }, /^(?!.*--force)/, ["--full-access"]],
  ]
) {
  for (const entrance of entrances.filter((entrance) => entrance.key === key)) {
    Deno.test(`agent ${key}, ${entrance.door}: a lane with ${JSON.stringify(dials)}`, async () => {
      await using world = new World(entrance);
      assert.match(await argvFor(world, dials, entrance.door === "run" ? flags : []), pattern);
    });
  }
}

for (const entrance of entrances.filter(({ key }) => key === "opencode")) {
  Deno.test(`agent opencode, ${entrance.door}: a lane needs a provider and a model`, async () => {
    await using world = new World(entrance);
    world.succeeds();
    for (const dials of [{}, { model: "quince" }]) {
      setLane(world, dials);
      world.assertRefused(await world.send(["--lane", "own"]), /provider\/model/);
    }
  });
}
