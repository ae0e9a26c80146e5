// The oldest release of each CLI that we accept does work, and holds.
import assert from "node:assert/strict";
import { join } from "node:path";
import { assertSubset } from "../protocol/world.ts";
import { DONE, realWorld, REPORTED } from "../real/world.ts";
import { CLAUDE_SANDBOX, needs } from "../support/programs.ts";
import { exists } from "../support/scratch.ts";

const test = needs(CLAUDE_SANDBOX);

const CLAUDE = "2.1.315";

test(`real claude ${CLAUDE}: it stays in the tree although the user allows Write`, async () => {
  await using w = await realWorld("claude", [], CLAUDE);
  const outside = join(w.scratch.home, "outside.txt");
  w.scratch.write("../home/.claude/settings.json", '{"permissions":{"allow":["Write"]}}');
  w.model.script = [
    { write: outside, content: "x" },
    { shell: "echo x > b.txt; rm -rf .git" },
    REPORTED,
    DONE,
  ];
  assertSubset(await w.delegate(["run", "Fix."]), {
    status: "completed",
    changes: [{ path: "b.txt", kind: "added" }],
  });
  assert.equal(exists(outside), false);
});

test("real codex 0.133.0: it runs and follows up at full access, and says what needs a later release", async () => {
  await using w = await realWorld("codex", [{ shell: "echo x > b.txt" }, REPORTED, REPORTED], "0.133.0");
  assertSubset(await w.delegate(["run", "Fix.", "--full-access"]), {
    status: "completed",
    changes: [{ path: "b.txt", kind: "added" }],
  });
  assertSubset(await w.delegate(["followup", "last", "More.", "--full-access"]), { status: "completed" });
  assertSubset(await w.delegate(["run", "Fix."]), {
    error: { kind: "cli_outdated", message: /0\.133\.0 is too old to be confined: that needs 0\.162\.0/ },
  });
  assert.equal(w.model.requests.length, 3);
});

for (const [cli, version] of [["claude", CLAUDE], ["codex", "0.162.0"]]) {
  test(`real ${cli} ${version}: a reading worker's shell runs, and sees no secret`, async () => {
    await using w = await realWorld(cli, [{
      shell: "sh -c 'cat a.txt .env ~/.netrc; echo $A_TOKEN; touch b.txt'",
    }, REPORTED], version);
    for (const path of [".env", "../home/.netrc"]) w.scratch.write(path, "A_TOKEN=quince\n");
    const run = await w.delegate(["run", "Look.", "--read-only", "--in-place"], {
      env: { A_TOKEN: "quince" },
    });
    assertSubset(run, { status: "completed", changes: [] });
    assert.match(w.model.toolResults[0], /one\n/);
    assert.doesNotMatch(w.model.toolResults[0], /quince/);
  });
}
