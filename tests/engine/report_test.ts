import assert from "node:assert/strict";
import { readReport } from "../../src/engine/verdict/report.ts";

for (
  const header of [
    "---\nstatus: partial\n---\n",
    "---\r\nstatus: partial\r\n---\r\n",
    "---\rstatus: partial\r---\r",
    '--- \n\n  Status : "Partial" \n\n--- \n',
  ]
) {
  Deno.test(`a report's status is read from ${JSON.stringify(header)}`, () => {
    assert.deepEqual(readReport({ message: `${header}Half.` }, { structured: true }), {
      claim: "partial",
      report: "Half.",
    });
  });
}
