import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { checkLines } from "../../src/doors/cli/output/describe.ts";
import { excerptOf } from "../../src/engine/checks/excerpt.ts";

const NAME = /rounds[ _]?half[ _]?a[ _]?cent[ _]?up/i;
/** What must be seen of each runner's real output, in which one of some sixty things fails. */
const RUNNERS = {
  "node-test": [NAME, /4041/, /4042/],
  "node-test-tap": [NAME, /4041/, /4042/],
  jest: [NAME, /4041/, /4042/],
  vitest: [NAME, /4041/, /4042/],
  mocha: [NAME, /4041/, /4042/],
  pytest: [NAME, /4041/, /4042/],
  cargo: [NAME, /4041/, /4042/],
  go: [NAME, /4041/, /4042/],
  tsc: [/price\.ts\(1,14\): error TS/],
  eslint: [/m33\.js/, /roundCents/],
};
const size = (lines) => new TextEncoder().encode(lines.join("\n")).length;
const output = (runner) =>
  Deno.readTextFileSync(join(import.meta.dirname!, `../fixtures/runners/${runner}.txt`));

for (const [runner, patterns] of Object.entries(RUNNERS)) {
  Deno.test(`excerpt: ${runner}'s failure is named and explained in 1,500 bytes`, () => {
    const filler = "building a module\n".repeat(3000);
    for (const text of [
      output(runner),
      output(runner).replaceAll("\n", "\r\n"),
      filler + output(runner) + filler,
    ]) {
      const lines = checkLines([{
        command: "npm test",
        exitCode: 1,
        output: text,
        log: `/${"x".repeat(120)}.log`,
      }]);
      for (const pattern of patterns) assert.match(lines.join("\n"), pattern);
      assert.ok(size(lines) <= 1500, String(size(lines)));
    }
  });
}

Deno.test("excerpt: an output that names no failure gives its end", () => {
  const lines = excerptOf(Array.from({ length: 500 }, (_, at) => `step ${at}`).join("\n"), 1500);
  assert.deepEqual([lines.length, lines.at(-1)], [10, "step 499"]);
});

Deno.test("excerpt: any output fits its budget", () => {
  const line = fc.oneof(
    fc.string({ unit: "binary", maxLength: 400 }),
    fc.string().map((text) => `FAIL ${text}`),
  );
  fc.assert(
    fc.property(fc.array(line, { maxLength: 200 }), fc.nat(2000), (lines, budget) => {
      assert.ok(size(excerptOf(lines.join("\n"), budget)) <= budget);
    }),
    { seed: 14 },
  );
});
