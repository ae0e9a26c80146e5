// The oldest release of each CLI that we accept does work, and holds.
import assert from "node:assert/strict";
import { join } from "node:path";
import { assertSubset } from "../protocol/world.ts";
import { DONE, realWorld, REPORTED } from "../real/world.ts";
import { CLAUDE_SANDBOX, needs } from "../support/programs.ts";
import { exists } from "../support/scratch.ts";

const test = needs(CLAUDE_SANDBOX);

test("real claude 2.1.133: it stays in the tree although the user allows Write", async () => {
  await using w = await realWorld("claude", [], "2.1.133");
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

test("real codex 0.133.0: it runs and follows up, and says what needs a later release", async () => {
  await using w = await realWorld("codex", [{ shell: "echo x > b.txt" }, REPORTED, REPORTED], "0.133.0");
  assertSubset(await w.delegate(["run", "Fix."]), {
    status: "completed",
    changes: [{ path: "b.txt", kind: "added" }],
  });
  assertSubset(await w.delegate(["followup", "last", "More."]), { status: "completed" });
  assertSubset(await w.delegate(["run", "Fix.", "--allow-net", "example.com"]), {
    error: { kind: "cli_outdated", message: /0\.133\.0 is too old for --allow-net: that needs 0\.146\.0/ },
  });
  assertSubset((await w.delegate(["doctor"])).findings.find(({ id }) => id === "codex.version"), {
    level: "advice",
    message: /for a pane: that needs 0\.156\.0/,
  });
  assert.equal(w.model.requests.length, 3);
});
