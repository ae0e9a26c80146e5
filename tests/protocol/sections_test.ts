// How Markdown is cut into sections.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { readJson, readText } from "../support/scratch.ts";
import { assertFails, promptly, test } from "./world.ts";

async function sectioned(w, stdin) {
  const file = `${w.root}/x_res.json`;
  const { code, stderr } = await w.run("build-response", ["completed", "worker", file], { stdin });
  assert.equal(code, 0, stderr);
  return readJson(file);
}

const INDEXES = [
  ["# use snake_case_names and a__b__c\n", "# 0. use snake_case_names and a__b__c"],
  ["# _a_ ~~b~~ ![c](d.png) ***e*** ``f`g`` `*h*`\n", "# 0. a b c e f`g *h*"],
  ["# 2 * 3 * 4 in C#\n", "# 0. 2 * 3 * 4 in C#"],
  ["   ###### deep ###   \n#\ttab\n", "###### 0. deep\n# 1. tab"],
  ["---\nstatus: completed\n---\n# Summary\nok\n", "0.\n# 1. Summary"],
  ["\ufeff# Summary\rok\r## Next\r", "# 0. Summary\n## 1. Next"],
  ["\n\n# First\n", "# 0. First"],
  ["intro\n\ntwo\nlines\n===\n", "0.\n# 1. two lines"],
  ["# A\n- item\n---\n> quote\n---\n\n1. one\n---\n```\n```\n---\n\ntext\n-\n", "# 0. A"],
  ["# A\n---\n", "# 0. A"],
  ["````\n```\n# no\n~~~~\n# no\n```` x\n# no\n`````\n# Yes\n", "0.\n# 1. Yes"],
  ["# A\n   ~~~\n# never closed\n", "# 0. A"],
  ["# A\n    ```\n# B\n", "# 0. A\n# 1. B"],
];

test("headings are found as Markdown defines them", "claude", async (w) => {
  for (const [markdown, index] of INDEXES) {
    assert.deepEqual([markdown, (await sectioned(w, markdown)).index], [markdown, index]);
  }
});

test(
  "a response is two-space JSON, with a copy for people, and bad bytes never refuse it",
  "claude",
  async (w) => {
    const response = await sectioned(
      w,
      new Uint8Array([...new TextEncoder().encode("# 旗\n"), 0xff, 10, 35, 32, 66]),
    );
    assert.deepEqual(response.sections, ["# 旗\n\ufffd", "# B"]);
    assert.equal(readText(`${w.root}/x_res.json`).trimEnd(), JSON.stringify(response, null, 2));
    assert.equal(readText(`${w.root}/x_res.md`).trimEnd(), "# 旗\n\ufffd\n\n# B");
    assertFails(await w.run("build-response", ["completed", "w", "y.json"], { stdin: " \n\t\n" }), 1);
    assertFails(await w.run("build-response", ["completed", "w"], { stdin: "x" }), 2);
  },
);

test("long runs of markup are sectioned without backtracking", "claude", async (w) => {
  const runs = ["[", "*", "_a ", "`", " ", "[a](", "~~a", "# ", "*a ", "` `` "];
  const markdown = runs.map((run) =>
    `# x ${run.repeat(300_000)}x\n${run.trim() ? "x" : ""}${run.repeat(200_000)}x\n`
  );
  for (const part of [markdown.slice(0, 5), markdown.slice(5)]) {
    assert.equal((await promptly(sectioned(w, part.join("")))).sections.length, 5);
  }
});

const title = fc.array(fc.constantFrom("Summary", "snake_case", "概要", "🚀", "a.b", "C#x"), {
  minLength: 1,
  maxLength: 3,
}).map((words) => words.join(" "));
const block = fc.constantFrom(
  ...["plain text", "#tag", "####### seven", "    # code", "> # quote", "- item\n---", "---", "***"],
  ...["```sh\n# comment\nx\n===\n```", "~~~~\n~~~\n## in\n~~~~", "a | b\n--|--", "日本語  \nの文"],
);
const section = fc.tuple(fc.integer({ min: 1, max: 6 }), title, fc.nat(3), fc.array(block, { maxLength: 4 }))
  .map(([level, title, style, blocks]) => {
    const hashes = "#".repeat(level);
    const setext = level < 3 && `${title}\n${level === 1 ? "=" : "--"}`;
    const heading = [`${hashes} ${title}`, `  ${hashes} **${title}** ##`, setext][style] ||
      `${hashes} \`${title}\``;
    return { hashes, title, text: [heading, ...blocks].join("\n\n") };
  });

test("any document comes back as the sections that it was made from", "claude", async (w) => {
  const document = fc.tuple(fc.boolean(), fc.array(section, { minLength: 1, size: "medium" }));
  const property = fc.asyncProperty(
    document,
    fc.constantFrom("\n", "\r\n", "\r"),
    async ([intro, parts], end) => {
      const sections = [...intro ? ["Some words."] : [], ...parts.map(({ text }) => text)];
      const lines = parts.map(({ hashes, title }, at) => `${hashes} ${at + Number(intro)}. ${title}`);
      const response = await sectioned(w, `${sections.join(" \n\n")}\n`.replaceAll("\n", end));
      assert.deepEqual(response.sections, sections);
      assert.equal(response.index, [...intro ? ["0."] : [], ...lines].join("\n"));
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 25, endOnFailure: true });
});

test("whatever the text, no character is lost and each section has one index line", "claude", async (w) => {
  const piece = fc.constantFrom(
    "#",
    "# ",
    "\n",
    "\n",
    "\n",
    "```",
    "~~~",
    "---",
    "=",
    " ",
    "a",
    "*",
    "[",
    "> ",
    "旗",
  );
  const property = fc.asyncProperty(fc.array(piece, { maxLength: 300, size: "max" }), async (pieces) => {
    const text = `${pieces.join("")}z`;
    const { index, sections } = await sectioned(w, text);
    assert.equal(sections.join("").replace(/\s/g, ""), text.replace(/\s/g, ""));
    assert.deepEqual(index.split("\n").map((line) => Number(line.match(/\d+/)[0])), [...sections.keys()]);
  });
  await fc.assert(property, { seed: 4, numRuns: 25, endOnFailure: true });
});
