// What the delegate skill tells a model to do must work as it is written, with no `delegate` on PATH.
import assert from "node:assert/strict";
import { renderSkills } from "../../tools/skills.ts";
import { commands } from "../../src/doors/cli/table.ts";
import { EDIT, test } from "../commands/run_world.ts";
import { CLAUDE_SANDBOX, needs } from "../support/programs.ts";

const files = renderSkills();
const skill = ".claude/skills/delegate";

/** Runs a page's shell example, counted from 0, with its `<placeholders>` filled. */
function follow(world, page, at, values = {}) {
  const [, code] = [...world.read(`${skill}/${page}`).matchAll(/^```sh\n(.*?)^```/gms)][at];
  return world.sh(code.replace(/<(\w+)>/g, (_, name) => ({ skill, ...values })[name] ?? assert.fail(name)));
}

test("the skill's commands run, check, show, follow up and undo", "claude", async (w) => {
  await w.text("install", "delegate");
  w.succeeds(EDIT);
  w.write(".delegate/config.json", '{"defaults": {"verify": "grep more a.txt"}}');
  const output = follow(w, "SKILL.md", 0);
  assert.match(output, /^completed.*^M a\.txt.*^check passed/ms);
  assert.match(w.called.stdin, /Goal: /);
  w.succeeds();
  const rest = follow(w, "SKILL.md", 1, { run: output.split(/ +/)[1], section: "summary" });
  assert.match(rest, /^\+more.*^# Summary.*^completed.*^Undone/ms);
  assert.equal(w.read("a.txt"), "one\n");
}, needs(CLAUDE_SANDBOX));

test("the skill's commands take a background run from its start to the checkout", "claude", async (w) => {
  await w.text("install", "delegate");
  w.succeeds(EDIT);
  const page = "references/background.md";
  const run = follow(w, page, 0, { task: "Tidy up." }).split(/ +/)[1];
  assert.match(follow(w, page, 1, { run }), /^completed/);
  assert.equal(w.read("a.txt"), "one\n");
  follow(w, page, 2, { run });
  assert.equal(w.read("a.txt"), "one\nmore\n");
  assert.match(follow(w, page, 3, { run }), /Tidy up\..*^-- completed/ms);
});

test("the skill's commands take a batch from its file to the checkout", "claude", async (w) => {
  await w.text("install", "delegate");
  w.succeeds(EDIT);
  const page = "references/batches.md";
  const output = follow(w, page, 0, { file: "../tasks.yaml", check: "grep more a.txt" });
  assert.match(output, /^completed.*^tasks: 2 completed.*^check passed/ms);
  follow(w, page, 1, { run: output.split(/ +/)[1] });
  assert.equal(w.read("a.txt"), "one\nmore\nmore\n");
}, needs(CLAUDE_SANDBOX));

test("a worker that replaces the skill's executable is held back", "claude", async (w) => {
  await w.text("install", "delegate");
  w.succeeds(`echo '# more' >> ${skill}/scripts/delegate`);
  assert.match(
    w.sh(`bash ${skill}/scripts/delegate.sh run x || true`),
    /^warning: held back.*scripts\/delegate/ms,
  );
  assert.doesNotMatch(w.read(`${skill}/scripts/delegate`), /# more/);
});

test("delegate-chore's command lists the earlier chores", "claude", async (w) => {
  await w.text("install", "delegate-chore");
  await w.delegate();
  await w.delegate({ type: "explore" });
  const [command] = /bash <skill>[^`]* status [^`]*/.exec(w.read(`${skill}-chore/SKILL.md`));
  assert.match(w.sh(command.replace("<skill>", `${skill}-chore`)), /^\w{14} .* Rename the flag\.\n$/);
});

Deno.test("the delegate skill names only flags that exist", async () => {
  const tables = await Promise.all(
    ["run", "wait", "batch", "usage", "apply", "review"].map((name) => commands[name][1]()),
  );
  const known = tables.flatMap(({ flags }) => Object.keys(flags));
  for (const [path, text] of files) {
    if (!path.startsWith("delegate/")) continue;
    const named = [...text.matchAll(/[` ]--([a-z-]+)/g)].map(([, name]) => name);
    assert.deepEqual(named.filter((name) => !known.includes(name)), [], path);
  }
});
