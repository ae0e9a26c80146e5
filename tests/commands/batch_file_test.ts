// What a batch file may hold, and how its faults are placed.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { shardOf } from "../../src/batch/graph.ts";
import { assertSubset } from "../protocol/world.ts";
import { FILE, task, test } from "./batch_world.ts";

const YAML = `# The plan.
constraints:
  - Keep the API.
verify: "true"
defaults: &usual
  model: haiku
  timeout: 10m
tasks:
  - id: 1.10
    briefFile: briefs/one.md
    needs:
    lane: ~
  - <<: *usual
    id: no
    agent: Claude
    needs: [1.10]
    verify: test -f a.txt # the tree is there
    rounds: 2
    allowNet: example.com
    brief: |
      Fix #12.
  - {id: c, brief: Look., agent: codex, readOnly: Yes, needs: no}
`;
const JSONC = `// The plan.
{"constraints": "Keep the API.", "verify": ["true"], "defaults": {"model": "haiku", "timeout": "10m"}, "tasks": [
  {"id": "1.10", "briefFile": "briefs/one.md", "needs": [], "lane": null},
  {"id": "no", "agent": "claude", "needs": ["1.10"], "verify": "test -f a.txt", "rounds": 2,
   "allowNet": ["example.com"], "brief": "Fix #12.\\n"}, /* last */
  {"id": "c", "brief": "Look.", "agent": "codex", "readOnly": true, "needs": "no"},
]}`;

test("JSON and YAML give one plan, however they were saved, and a dry run starts nothing", async (w) => {
  w.write("../briefs/one.md", "The first.\n");
  w.write("../home/.cache/kept", "");
  const windows = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
  const files = { "a.yaml": YAML, "b.YML": windows(YAML), "c.json": windows(JSONC), d: JSONC, e: YAML };
  for (const [name, text] of Object.entries(files)) {
    const { tasks, verify } = await w.json(
      "batch",
      w.write(`../${name}`, text),
      "--dry-run",
      "--allow-net=example.com",
      "--allow-write",
      "../home/.cache",
    );
    assert.deepEqual(verify, ["true"], name);
    assert.deepEqual(tasks.map(({ id, needs, agent, model, access }) => [id, needs, agent, model, access]), [
      ["1.10", [], "claude", "haiku", "write"],
      ["no", ["1.10"], "claude", "haiku", "write"],
      ["c", ["no"], "codex", null, "read"],
    ]);
    assertSubset(tasks[1], {
      verify: ["test -f a.txt"],
      allowNet: ["example.com"],
      allowWrite: [`${w.home}/.cache`],
    });
  }
  const { stdout, stderr } = await w.open(["batch", "/dev/stdin", "--dry-run", "--allow-net=example.com"], {
    stdin: YAML.replace("briefFile", "brief"),
  }).done;
  assert.match(
    stdout,
    /^no +claude:haiku +write +needs 1\.10\n {2}verify: test.*^3 of 3 tasks would run/ms,
    stderr,
  );
  assert.deepEqual(w.runs(), []);
  assert.equal((await w.json("batch", "../a.yaml", "--allow-net=example.com")).code, 0);
});

test("a fault is refused with its place, before any worker starts", async (w) => {
  const yaml = (line) => `tasks:\n  - id: a\n    brief: x\n  - id: b\n    brief: y\n    ${line}\n`;
  const json = (field) => `{"tasks": [\n{"id": "a", "brief": "x"},\n{"id": "b", "brief": "y", ${field}}]}`;
  const cases: [string, RegExp][] = [
    [yaml("need: a"), /:6:5: tasks\[1\]\.need: unknown key; use one of: .*needs/],
    [json('"need": "a"'), /:3:\d\d: tasks\[1\]\.need: unknown key/],
    [yaml("needs: [a, z]"), /:6:16: tasks\[1\]\.needs\[1\]: no task has the id .z./],
    [json('"needs": ["a", "z"]'), /:3:42: tasks\[1\]\.needs\[1\]: no task/],
    [yaml("needs: a").replace("x\n", "x\n    needs: b\n"), /:7:5: .*a cycle: a needs b needs a$/m],
    [json('"needs": ["b"]'), /:3:37: .*a cycle: b needs b/],
    [yaml("").replace("id: b", "id: a"), /:4:5: tasks\[1\]\.id: .*earlier task/],
    [yaml("brief: z"), /:6:5: invalid YAML at .brief: z.: .*unique/],
    [`verify:\xa0true\n${yaml("")}`, /:1:1: .*no-break space/],
    [json('"brief": "z"'), /:3:27: the key .brief. is given twice/],
    [json('"a" 1'), /:3:31: invalid JSON/],
    [yaml("briefFile: z"), /:4:5: tasks\[1\]: .*keep one/],
    [yaml("").replace("brief: y", "briefFile: gone.md"), /:4:5: .*gone\.md.*not found/],
    [yaml("").replace("brief: y", "brief: Fix #12 now"), /:5:15: .*#12.*quotes/],
    [yaml("timeout: soon"), /:6:5: tasks\[1\]\.timeout: .*soon/],
    [yaml("rounds: 3"), /:6:5: tasks\[1\]\.rounds: .*verify/],
    [yaml("cd: .."), /:4:5: .*outside the batch's repository/],
    [`defaults:\n  agent: nobody\n${yaml("")}`, /:2:3: defaults\.agent: .*nobody/],
    [yaml("fullAccess: true"), /:6:5: .*cannot grant full access/],
    [json('"access": "full"'), /:3:\d\d: .*cannot grant full access/],
    [yaml("verify-unsandboxed: true"), /:6:5: .*cannot lift/],
    [yaml("allowWrite: ~/.local/bin"), /:6:5: .*pass --allow-write/],
    ["tasks: &t [*t]", /:1:12: .*inside itself/],
    ["tasks: []", /:1:1: tasks: must not be empty/],
    ["# later\n", /empty/],
    [`{"tasks": ${"[".repeat(100_000)}`, /nested deeper than the limit/],
    [`tasks: ${"[".repeat(100_000)}`, /nested deeper than the limit/],
    [`${"id: ".repeat(15_000)}}\n`, /nested deeper than the limit/],
  ];
  for (const [text, pattern] of cases) await w.refuses(["batch", w.write("../plan", text)], pattern);
  assert.deepEqual(w.runs(), []);
});

test("an id matches however its accent was typed, and spaces around a name do not count", async (w) => {
  w.plan([task("cafe\u0301"), task("b", ":", { needs: " caf\xe9", model: " haiku " })]);
  assertSubset(await w.batch("--dry-run"), { tasks: { 1: { needs: ["caf\xe9"], model: "haiku" } } });
});

test("only the command line grants full access, and never to a reading task", async (w) => {
  w.plan([task("b"), task("c", ":", { type: "explore" })]);
  const levels = async (...flags) => (await w.batch("--dry-run", ...flags)).tasks.map(({ access }) => access);
  assert.deepEqual([await levels(), await levels("--full-access")], [["write", "read"], ["full", "read"]]);
});

test("a chain of 2,000 is planned, sharded and skipped; its cycle and one task more are refused", async (w) => {
  const tasks = Array.from(
    { length: 2000 },
    (_, at) => ({ id: `t${at}`, brief: "x", needs: [`t${at + 1}`] }),
  );
  const ending = (last) => w.plan([...tasks.slice(0, -1), { ...tasks[1999], ...last }]);
  ending({ needs: [], brief: "Fail.\n$ exit 1" });
  const plan = await w.batch("--dry-run", "--shard", "1/2");
  assert.deepEqual(plan.tasks.map(({ id }) => id), tasks.map(({ id }) => id).reverse());
  const { stdout } = await w.text("batch", FILE);
  assert.match(stdout, /^tasks: 1 failed, 1999 skipped/m);
  assert.ok(stdout.length < 1000, stdout);
  ending({ needs: ["t0"] });
  await w.refuses(["batch", FILE], /a cycle: t0 needs t1 .{1,100} t1999 needs t0$/m);
  w.plan([...tasks, task("more")]);
  await w.refuses(["batch", FILE], /limit of 2000 tasks/);
});

Deno.test("batch: every task is in exactly one share, with those that it needs", async () => {
  const graphs = fc.array(fc.array(fc.nat(), { maxLength: 2 }), { maxLength: 40, size: "max" }).map((picks) =>
    picks.map((own, at) => ({
      id: `t${at}`,
      needs: own.filter((pick) => at && pick % 3 === 0).map((pick) => `t${Math.floor(pick / 3) % at}`),
    }))
  );
  const splits = fc.property(graphs, fc.integer({ min: 1, max: 9 }), (tasks, count) => {
    const shares = Array.from({ length: count }, (_, at) => shardOf(tasks, at + 1, count));
    assert.deepEqual(shares.flat().map(({ id }) => id).sort(), tasks.map(({ id }) => id).sort());
    for (const share of shares) {
      for (const [at, { needs }] of share.entries()) {
        assert.ok(needs.every((need) => share.slice(0, at).some(({ id }) => id === need)));
      }
    }
    const free = tasks.map(({ id }) => ({ id, needs: [] }));
    assert.equal(shardOf(free, 1, count).length, Math.ceil(tasks.length / count));
  });
  await fc.assert(splits, { seed: 7, numRuns: 300 });
});
