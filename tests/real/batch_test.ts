// One batch on both real CLIs.
import assert from "node:assert/strict";
import { ModelServer } from "../support/model_server.ts";
import { CLAUDE_SANDBOX, needs } from "../support/programs.ts";
import { useRealCli } from "../support/real_clis.ts";
import { realWorld } from "./world.ts";

const report = (text) => ({ report: { status: "completed", report_markdown: `# Summary\n${text}` } });

const PLAN = `constraints: Keep it short.
verify: grep quince both.txt && grep leek both.txt
defaults: {timeout: 90s}
tasks:
  - {id: fruit, agent: claude, brief: Name a fruit.}
  - {id: vegetable, agent: codex, brief: Name a vegetable.}
  - {id: both, agent: codex, brief: Join them., needs: [fruit, vegetable]}
`;

needs(CLAUDE_SANDBOX)(
  "real claude and codex: a batch with a dependency passes its check and applies",
  async () => {
    await using world = await realWorld("claude", [
      { shell: "echo quince > fruit.txt" },
      report("Chose a pome."),
    ]);
    await using codex = new ModelServer([
      ...[{ write: "vegetable.txt", content: "leek\n" }, report("Chose an allium.")],
      ...[{ shell: "cat fruit.txt vegetable.txt > both.txt" }, report("Joined them.")],
    ]);
    const { scratch } = world;
    await useRealCli(scratch, "codex", codex);
    const { code, stdout, stderr } = await scratch.run("delegate", [
      "batch",
      scratch.write("../plan.yaml", PLAN),
    ]);
    assert.equal(code, 0, stdout + stderr);
    assert.match(stdout, /^tasks: 3 completed.*^check passed/ms);
    assert.match(codex.requests[2].text, /Join them\..*Keep it short\..*Chose a pome\..*Chose an allium\./s);
    assert.equal(scratch.sh("git status --short"), "");
    assert.equal((await scratch.run("delegate", ["apply", "last"])).code, 0);
    assert.equal(scratch.read("both.txt"), "quince\nleek\n");
    assert.equal(scratch.sh("git worktree list").trim().split("\n").length, 1);
  },
);
