// The real Claude Code as the caller: it finds an installed skill, and runs the command that the skill gives.
import assert from "node:assert/strict";
import { join } from "node:path";
import { assertSubset, REPORT } from "../protocol/world.ts";
import { CLAUDE_SANDBOX, needs } from "../support/programs.ts";
import { realWorld } from "./world.ts";

const SKILL = ".claude/skills/delegate-chore";

/** The first shell example in what the caller has been sent, with its request's objective filled in. */
function documentedCommand({ body }) {
  const texts = body.messages.flatMap(({ content }) => content).map((block) => block.text ?? "");
  const [, command] = texts.join("\n").match(/^```sh\n(.*?)^```/ms);
  return command.replace("<skill>", SKILL).replace(/(?<=# Objective\n).*/, "Add b.txt, for the quince.");
}

needs(CLAUDE_SANDBOX)("real claude as the caller finds delegate-chore and runs its one command", async () => {
  await using world = await realWorld("claude", [
    { tool: "Skill", input: { skill: "delegate-chore" } },
    (request) => ({ shell: documentedCommand(request) }),
    // The worker's turns come while the caller waits for its command.
    { write: "b.txt", content: "new\n" },
    { report: { status: "completed", report_markdown: REPORT } },
    { text: "See the Summary." },
  ]);
  const { scratch, model } = world;
  await scratch.run("delegate", ["install", "--all", "--dir", scratch.repo]);
  const allowed = `Skill,Bash(bash ${SKILL}/scripts/run.sh:*)`;
  const { stdout, stderr } = await scratch.run(
    join(scratch.bin, "claude"),
    ["-p", "--permission-mode", "dontAsk", "--allowedTools", allowed],
    { stdin: "Have a cheap model add b.txt." },
  );
  assert.equal(stdout, "See the Summary.\n", stderr + model.toolResults);
  assert.match(model.requests[0].text, /delegate-chore: \w/);
  assert.match(model.requests[2].text, /for the quince/);
  assert.match(model.requests[2].body.model, /haiku/);
  assertSubset(JSON.parse(model.toolResults.at(-1)!.match(/\{[^]*\}/)![0]), {
    exit_code: 0,
    content: /Renamed it/,
    changes: [{ path: "b.txt", kind: "added" }],
  });
});
