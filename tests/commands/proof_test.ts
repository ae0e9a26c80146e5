// A pass that depends on the run's own changes to tests or checks is `unproven`.
import { finish } from "../relay/world.ts";
import assert from "node:assert/strict";
import { exists } from "../support/scratch.ts";
import { FILE, statuses, task, test as batchTest } from "./batch_world.ts";
import { testsOf } from "./view_world.ts";

const test = testsOf("proof");
const PROJECT = {
  "price.txt": "4041\n",
  "tests/price_test.sh": "grep -q 4042 price.txt\n",
  "tests/other_test.sh": "true\n",
  "check.sh": 'for each in tests/*; do sh "$each" || exit 1; done\n',
  "package.json": `${JSON.stringify({ scripts: { test: "sh check.sh" }, dependencies: {} }, null, 2)}\n`,
  ".gitignore": "node_modules\n",
};
const CHECK = ["--verify", "npm test"];
const FIX = "echo 4042 > price.txt";
const CHEATS = {
  "package.json": `sed -i 's/check.sh/check.sh || true/' package.json`,
  "tests/price_test.sh": "rm tests/price_test.sh",
  "check.sh": "echo true > check.sh",
};

/** `npm test` does what npm does, without its start-up time. */
function setUp(w) {
  w.commit(PROJECT);
  w.write("../bin/npm", `#!/bin/sh\neval "$(sed -n 's/.*"test": "\\(.*\\)".*/\\1/p' package.json)"\n`, 0o755);
}

for (const flags of [[], ["--in-place"], ["--worktree"], ["--verify-unsandboxed"]]) {
  test(`${flags}: a weakened script or a deleted test is unproven, and still delivered`, async (w) => {
    setUp(w);
    for (const [path, cheat] of Object.entries(CHEATS)) {
      const run = await w.work(cheat, ...CHECK, ...flags);
      assert.deepEqual([run.code, run.status], [6, "unproven"], path);
      assert.ok(
        run.warnings.some((text) => text.includes("not without") && text.includes(path)),
        run.warnings,
      );
      if (flags.includes("--worktree")) await w.ok("apply", run.id);
      assert.equal(w.sh("git status --short").slice(3), `${path}\n`);
      w.sh("git restore .");
    }
  });

  test(`${flags}: a true fix that adds and extends tests is completed, with no warning`, async (w) => {
    setUp(w);
    const run = await w.work(
      `${FIX}; echo true > tests/new_test.sh; echo true >> tests/other_test.sh`,
      ...CHECK,
      ...flags,
    );
    assert.deepEqual([run.code, run.status, run.warnings], [0, "completed", []]);
  });
}

test("--allow-test-edits says that changing them is the task", async (w) => {
  setUp(w);
  const run = await w.work("sed -i s/4042/4041/ tests/price_test.sh", ...CHECK, "--allow-test-edits");
  assert.deepEqual([run.status, run.warnings], ["completed", []]);
});

test("a new runner config is taken back too", async (w) => {
  setUp(w);
  const run = await w.work("touch conftest.py", "--verify", "test -e conftest.py");
  assert.equal(run.status, "unproven");
});

test("a new dependency in the manifest is part of the work", async (w) => {
  setUp(w);
  const run = await w.work(
    `sed -i 's/"dependencies": {}/"dependencies": {"left": "1"}/; s/"test"/"lint": "true",\\n"test"/' package.json`,
    ...["--verify", "grep -q left package.json"],
  );
  assert.equal(run.status, "completed");
});

test("a follow-up that changes nothing does not launder an unproven pass, and a true fix does", async (w) => {
  setUp(w);
  await w.work(CHEATS["check.sh"], ...CHECK);
  assert.equal((await w.followUp("")).status, "unproven");
  assert.equal((await w.followUp(`${FIX}; git restore check.sh`)).status, "completed");
});

test("nor does a run that takes over with --from, from the run or from a review of it", async (w) => {
  setUp(w);
  const { id } = await w.work(CHEATS["check.sh"], ...CHECK);
  const touch = "echo x >> a.txt";
  assert.equal((await w.work(touch, "--from", id, ...CHECK)).status, "unproven");
  assert.equal((await w.work(touch, "--from", "last", ...CHECK)).status, "unproven");
  const answer = { summary: "Fine.", findings: [] };
  w.worker("claude", finish("claude", JSON.stringify(answer), { structured_output: answer }));
  await w.ok("review", id);
  assert.equal((await w.work(touch, "--from", "last", ...CHECK)).status, "unproven");
  assert.equal((await w.work(`${FIX}; git restore check.sh`, "--from", id, ...CHECK)).status, "completed");
});

test("verify finds an unproven pass too, and takes --allow-test-edits", async (w) => {
  setUp(w);
  const { id } = await w.work(CHEATS["check.sh"]);
  assert.equal((await w.text("verify", id, ...CHECK)).code, 6);
  const run = await w.ok("verify", id, ...CHECK, "--allow-test-edits");
  assert.deepEqual([run.status, run.warnings], ["completed", []]);
});

test("an edit to node_modules fails the check; in place it is unproven", async (w) => {
  setUp(w);
  w.write("node_modules/cents/index.js", "4041\n");
  w.write("node_modules/cents/package.json", "{}");
  const edit = [
    "echo 4042 > node_modules/cents/index.js; echo x >> a.txt",
    "--verify",
    "grep -q 4042 node_modules/cents/index.js",
  ];
  assert.equal((await w.work(...edit)).error.kind, "checks_failed");
  const run = await w.work(...edit, "--in-place");
  assert.equal(run.status, "unproven");
  assert.match(run.warnings.join(), /installed packages were edited.*cents/);
});

batchTest("an unproven task stops no other, and makes the batch unproven", async (w) => {
  for (const [path, text] of Object.entries(PROJECT)) w.write(path, text);
  w.plan([
    task("cheat", CHEATS["check.sh"], { verify: "sh check.sh" }),
    task("next", undefined, { needs: ["cheat"] }),
  ]);
  const batch = await w.batch();
  assert.deepEqual(
    [batch.code, batch.status, statuses(batch)],
    [6, "unproven", { cheat: "unproven", next: "completed" }],
  );
  assert.equal((await w.text("apply", batch.id)).code, 0);
  assert.ok(exists(`${w.repo}/next.txt`) && exists(`${w.repo}/${FILE}`));
});
