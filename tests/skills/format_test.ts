// The rules that every skill must keep, whichever family it comes from.
import assert from "node:assert/strict";
import { posix } from "node:path";
import { parse } from "yaml";
import { renderSkills } from "../../tools/skills.ts";

const files = renderSkills();
const names = [...new Set([...files.keys()].map((path) => path.split("/")[0]))];
const STANDARD_KEYS = ["name", "description", "license", "compatibility", "metadata", "allowed-tools"];

const filesOf = (name) => [...files].filter(([path]) => path.startsWith(`${name}/`));
const frontMatter = (name) => parse(/^---\n(.*?)\n---\n/s.exec(files.get(`${name}/SKILL.md`))[1]);

/** The files that a page links to, by their path relative to `skills/`. */
function linkedFrom(path) {
  const prose = files.get(path).replace(/^```.*?^```/gms, "");
  return [...prose.matchAll(/\]\((?![a-z]+:)([^)#]+)[^)]*\)/g)]
    .map(([, target]) => posix.join(posix.dirname(path), target));
}

for (const name of names) {
  const main = `${name}/SKILL.md`;

  Deno.test(`${name} is within the token budgets`, () => {
    const bytes = new TextEncoder().encode(files.get(main)).length;
    assert.ok(bytes <= 3500, `SKILL.md has ${bytes} bytes`);
    const { length } = frontMatter(name).description;
    assert.ok(length > 0 && length <= 300, `the description has ${length} characters`);
  });

  Deno.test(`${name} follows the skill format`, () => {
    // Claude Code's own key is the one exception: nothing in the standard makes a skill user-only.
    const { "disable-model-invocation": userOnly = false, ...fields } = frontMatter(name);
    assert.equal(fields.name, name);
    assert.match(name, /^(?=.{1,64}$)[a-z0-9]+(-[a-z0-9]+)*$/);
    assert.deepEqual(Object.keys(fields).filter((key) => !STANDARD_KEYS.includes(key)), []);
    const { metadata = {}, ...texts } = fields;
    for (const value of [texts, metadata].flatMap(Object.values)) assert.equal(typeof value, "string");
    assert.ok((fields.compatibility ?? "").length <= 500);

    const codex = parse(files.get(`${name}/agents/openai.yaml`) ?? "{}");
    assert.equal(codex.policy?.allow_implicit_invocation === false, userOnly, "user-only in both or neither");
    if (codex.interface) {
      assert.match(codex.interface.short_description, /^.{25,64}$/);
      assert.ok(codex.interface.default_prompt.includes(`$${name}`));
    }
  });

  Deno.test(`${name} reads the same in Claude Code and Codex`, () => {
    // Claude Code replaces these as text, even in shell examples, and Codex does not.
    assert.doesNotMatch(files.get(main), /\$(\d|ARGUMENTS|\{CLAUDE_)/);
    for (const [path, text] of filesOf(name)) assert.doesNotMatch(text, /\{\{\w+\}\}/, path);
  });

  Deno.test(`${name} links to all of its references, and to nothing outside itself`, () => {
    const paths = filesOf(name).map(([path]) => path);
    for (const page of paths.filter((path) => path.endsWith(".md"))) {
      assert.deepEqual(linkedFrom(page).filter((target) => !paths.includes(target)), [], page);
    }
    const references = paths.filter((path) => path.startsWith(`${name}/references/`));
    assert.deepEqual(references.filter((path) => !linkedFrom(main).includes(path)), []);
  });
}

Deno.test("no source file can be taken for a skill, even where letter case is ignored", () => {
  const namesUnder = (dir) =>
    [...Deno.readDirSync(dir)].flatMap(({ name, isDirectory }) =>
      isDirectory ? namesUnder(`${dir}/${name}`) : [name.toLowerCase()]
    );
  assert.ok(!namesUnder(`${import.meta.dirname}/../../tools/skill_sources`).includes("skill.md"));
});
