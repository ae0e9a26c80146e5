// What the delegate-* skills tell a model to do must work as it is written, once they are installed.
import assert from "node:assert/strict";
import { taskTypes } from "../../src/config/task_types.ts";
import { after, argAfter, REPORT, reports, says, ScriptWorld } from "../protocol/world.ts";
import { readJson, readText } from "../support/scratch.ts";

const SUMMARY = REPORT.split("\n\n")[0];
const SKILLS = [
  { name: "chore", cli: "claude", model: "haiku", edits: true, resumes: true },
  { name: "implement", cli: "claude", model: "sonnet", edits: true, resumes: true },
  { name: "explore", cli: "claude", model: "haiku" },
  { name: "review", cli: "claude", model: "opus" },
  { name: "htmldoc", cli: "claude", model: "haiku", edits: true },
  { name: "imagegen", cli: "codex", model: "gpt-5", edits: true },
  { name: "x-research", cli: "grok", model: "grok-build" },
];
const EDITED = [{ path: "a.txt", kind: "modified" }];

/** Installs a skill. Gives a function that runs the example under a page's heading, as a caller would. */
async function install(scratch, { name, cli, edits }) {
  const skill = `.claude/skills/delegate-${name}`;
  scratch.does(`${edits ? "echo more >> a.txt" : ""}\n${reports(cli)}`);
  const { code, stderr } = await scratch.run("delegate", ["install", `delegate-${name}`]);
  assert.equal(code, 0, stderr);
  return (page, words, values = {}, prefix = "") => {
    const blocks = [...scratch.read(`${skill}/${page}`).matchAll(/^```sh\n(.*?)^```/gms)];
    const code = blocks.find(([, code]) => code.includes(words))[1];
    const known = { skill, request: "# Objective\nTidy up.", ...values };
    const filled = code.replace(
      /<([\w ]+)>/g,
      (_, key) => known[key] ?? assert.fail(`no value for <${key}>`),
    );
    return scratch.sh(prefix + filled);
  };
}

for (const skill of SKILLS) {
  const { name, cli, model, edits } = skill;

  Deno.test(`delegate-${name}: one call gives the report and the changes, and the references work`, async () => {
    await using scratch = new ScriptWorld(cli);
    const follow = await install(scratch, skill);
    const run = JSON.parse(follow("SKILL.md", "scripts/run"));
    assert.equal(run.status, "completed");
    assert.ok(run.content.includes(SUMMARY), run.content);
    assert.deepEqual(run.changes, edits ? EDITED : []);
    // Codex no longer lists the model that `imagegen` prints, and runs on its own.
    assert.equal(scratch.call(cli).argv.includes(model), model !== "gpt-5");

    assert.equal(follow("references/failures.md", "<section>", { ...run, section: 0 }), `${SUMMARY}\n`);
    assert.equal(follow("references/long-runs.md", ".state.phase", run), "ended\n");
    const whole = `${run.content.trimEnd()}\n${JSON.stringify(run.changes)}\n${
      JSON.stringify(run.warnings)
    }\n`;
    assert.equal(follow("references/long-runs.md", ".run.response_file", run), whole);

    const page = "references/step-by-step.md";
    const prepared = JSON.parse(follow(page, "scripts/prepare"));
    assert.equal(follow(page, "<request_file>", prepared), `${prepared.response_file}\n`);
    assert.equal(follow(page, "read-response", prepared), whole);

    const [, variable] = /`(DELEGATE_\w+_MODEL)=/.exec(
      scratch.read(`.claude/skills/delegate-${name}/SKILL.md`),
    );
    const other = `${model}-other`;
    scratch.worker(cli, reports(cli));
    follow("SKILL.md", "scripts/run", {}, `${variable}=${other} `);
    assert.ok(scratch.call(cli).argv.includes(other));

    const prices = readText(`${import.meta.dirname}/../../src/config/model-token-prices.json`);
    assert.equal(scratch.read(`.claude/skills/delegate-${name}/model-token-prices.json`), prices);
  });
}

for (const skill of SKILLS.filter(({ resumes }) => resumes)) {
  Deno.test(`delegate-${skill.name}: the follow-up continues the first run's session`, async () => {
    await using scratch = new ScriptWorld("claude");
    const follow = await install(scratch, skill);
    // Claude Code saves a session under the id that it is given.
    scratch.succeeds(`: > ~/.claude/projects/repo/${argAfter("--session-id")}.jsonl`);
    const page = "references/follow-ups.md";
    const first = JSON.parse(follow(page, "resumable <<"));
    assert.ok(follow(page, "resumable '' ''", first).includes(SUMMARY));
    const { persistence, resume_id } = readJson(first.observe_file).backend_session;
    assert.equal(persistence, "resumable");

    const next = JSON.parse(follow(page, "followup=", {
      "previous observe_file": first.observe_file,
      "previous response_file": first.response_file,
    }));
    assert.ok(follow(page, "<resume_id>", next).includes(SUMMARY));
    const { argv, stdin } = scratch.call("claude");
    assert.equal(after(argv, "--resume"), resume_id);
    assert.ok(stdin.includes(first.response_file));
  });
}

Deno.test("the failures page finds the kind of a failure", async () => {
  await using scratch = new ScriptWorld("claude");
  const follow = await install(scratch, SKILLS[0]);
  scratch.does(says("claude", "No.", { is_error: true, api_error_status: 401 }));
  const run = JSON.parse(follow("SKILL.md", "scripts/run", {}, "! "));
  assert.equal(follow("references/failures.md", ".error.kind", run), "auth\n");
});

Deno.test("the htmldoc worker is given the template, which needs nothing from elsewhere", async () => {
  await using scratch = new ScriptWorld("claude");
  const follow = await install(scratch, SKILLS.find(({ name }) => name === "htmldoc"));
  follow("SKILL.md", "scripts/run");
  const template = scratch.read(".claude/skills/delegate-htmldoc/assets/template.html");
  assert.equal(readText(/\/[^\s"`]*template\.html/.exec(scratch.call("claude").stdin)[0]), template);
  assert.doesNotMatch(template, /<script|<link|@import|url\(|https?:\/\/|\son\w+=/i);
});

Deno.test("the manual's table of types is the one that the scripts use", () => {
  const manual = readText(`${import.meta.dirname}/../../docs/models.md`);
  const rows = manual.split("\n").filter((line) => /^\| `delegate-.*_MODEL/.test(line))
    .map((line) => Array.from(line.matchAll(/`(.*?)`/g), ([, cell]) => cell).slice(1));
  assert.deepEqual(
    rows,
    taskTypes.map(({ name, variable, model, access }) => [name, variable, model, access]),
  );
});
