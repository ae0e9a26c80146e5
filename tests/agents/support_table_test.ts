import assert from "node:assert/strict";
import { supportPage, withSupportTable } from "../../tools/support_table.ts";
import { readText } from "../support/scratch.ts";
import { subjects } from "./world.ts";

Deno.test("the docs' support table is current, and has every agent", () => {
  const page = readText(supportPage);
  assert.equal(page, withSupportTable(page), "docs/agents.md is stale: run `deno task generate`");
  for (const { key } of subjects) assert.match(page, new RegExp(`^\\| \`${key}\` \\| .* \\(\``, "m"));
});
