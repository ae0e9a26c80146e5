// What the relay skills tell a model to do must work as it is written.
import assert from "node:assert/strict";
import { join } from "node:path";
import { relayProfiles } from "../../src/doors/relay/profiles/table.ts";
import { renderSkills } from "../../tools/skills.ts";
import { commonFlags } from "../../src/doors/relay/flags.ts";
import { executables, exists, readJson, Scratch } from "../support/scratch.ts";

const files = renderSkills();
const REVIEW = "references/review-and-land.md";
const FINISH = {
  claude: `echo '{"type":"result","subtype":"success","result":"All done.","session_id":"s-1"}'`,
  codex: `echo '{"type":"thread.started","thread_id":"s-1"}'
    echo '{"type":"item.completed","item":{"type":"agent_message","text":"All done."}}'
    echo '{"type":"turn.completed"}'`,
};

/** The page's shell example that holds `words`, with its `<placeholders>` filled. */
function example(key, page, words, values) {
  const blocks = [...files.get(`${key}-delegate/${page}`).matchAll(/^```sh\n(.*?)^```/gms)];
  return blocks.find(([, code]) => code.includes(words))[1].replace(/<([\w ]+)>/g, (_, name) => values[name]);
}

/** Follows SKILL.md in a tree that holds the user's own work, with a worker that adds, moves and edits. */
function dispatch(scratch, key) {
  scratch.sh("seq 20 > b.txt && git add . && git commit -qm more");
  scratch.sh("echo staged > mine.txt && git add mine.txt");
  scratch.worker(key, `echo two >> a.txt; git mv b.txt c.txt; printf '\\0\\1' > new.bin\n${FINISH[key]}`);
  const launcher = `#!/bin/sh\nexec "${join(executables, "relay")}" --implementer ${key} "$@"\n`;
  scratch.write("../my skill/scripts/relay", launcher, 0o755);
  const skill = join(scratch.root, "my skill");
  const summary = scratch.sh(example(key, "SKILL.md", "scripts/relay", { skill, repo: scratch.repo }));
  return { summary, result: readJson(/^result: (.*)$/m.exec(summary)[1]) };
}

for (const [key, profile] of Object.entries(relayProfiles)) {
  Deno.test(`${key}-delegate names only flags that its relay takes`, () => {
    const known = [...Object.keys({ ...commonFlags, ...profile.flags }), "flag"];
    for (const [path, text] of files) {
      if (!path.startsWith(`${key}-delegate/`)) continue;
      const named = [...text.matchAll(/`--([a-z-]+)/g)].map(([, name]) => name);
      assert.deepEqual(named.filter((name) => !known.includes(name)), [], path);
    }
  });
}

for (const key of Object.keys(FINISH)) {
  Deno.test(`${key}-delegate's one call gives the changes, the report and the id to resume`, async () => {
    await using scratch = new Scratch();
    const { summary } = dispatch(scratch, key);
    assert.match(scratch.call(key).stdin, /^Goal: .*Do not commit/s);
    for (
      const part of ["relay: completed", "modified a.txt", "added new.bin", "All done.", "--session s-1"]
    ) {
      assert.ok(summary.includes(part), `${part} is not in:\n${summary}`);
    }
  });
}

Deno.test("the way to land a run commits its changes and none of the user's", async () => {
  await using scratch = new Scratch();
  const { changes } = dispatch(scratch, "claude").result;
  scratch.sh(example("claude", REVIEW, "git commit", {
    "new files": "new.bin c.txt",
    subject: "Land it",
    paths: changes.flatMap(({ path, from }) => from ? [from, path] : [path]).join(" "),
  }));
  assert.equal(scratch.sh("git status --porcelain"), "A  mine.txt\n");
});

Deno.test("the way to reject a run takes back its changes and none of the user's", async () => {
  await using scratch = new Scratch();
  scratch.sh(example("claude", REVIEW, "git apply", dispatch(scratch, "claude").result));
  assert.deepEqual(["a.txt", "mine.txt"].map((path) => scratch.read(path)), ["one\n", "staged\n"]);
  const left = ["b.txt", "c.txt", "new.bin"].filter((path) => exists(join(scratch.repo, path)));
  assert.deepEqual(left, ["b.txt"]);
});
