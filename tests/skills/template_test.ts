import assert from "node:assert/strict";
import * as fc from "fast-check";
import { fill } from "../../tools/skills/template.ts";

Deno.test("a value is inserted as it is, whatever it looks like", async () => {
  const value = fc.array(fc.oneof(fc.string(), fc.constantFrom("$&", "$$", "{{a}}", "{{b}}")))
    .map((parts) => parts.join(""));
  await fc.assert(
    fc.property(value, (a) => assert.equal(fill("<{{a}}|{{a}}>", { a }, "page"), `<${a}|${a}>`)),
    { seed: 1 },
  );
});

Deno.test("a placeholder with no value names itself and its file", () => {
  assert.throws(
    () => fill("{{constructor}}", {}, "x/SKILL.md"),
    /x\/SKILL.md has no value for \{\{constructor/,
  );
});
