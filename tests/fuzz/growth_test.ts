// The search for inputs on which a parser is worse than linear. It is timed, so only `deno task fuzz` runs it.
import assert from "node:assert/strict";
import process from "node:process";
import * as fc from "fast-check";
import { isLong, numRuns, seed } from "./settings.ts";
import { feed, TARGETS } from "./targets.ts";

const SIZE = 20_000;
/** Below this, at `SIZE`, an input is harmless. */
const NOTABLE_MS = 25;
/** A quarter of the input takes a quarter of the time if growth is linear, and a sixteenth if quadratic. */
const WORST_RATIO = 10;

async function cpuMs(name, [before, unit, after], size) {
  const text = before + unit.repeat(size / unit.length) + after;
  // The other test files run in this process too.
  const start = process.threadCpuUsage();
  await feed(name, text);
  const { user, system } = process.threadCpuUsage(start);
  return (user + system) / 1000;
}

async function isWorseThanLinear(name, shape) {
  for (const size of [SIZE, SIZE, 3 * SIZE]) {
    const whole = await cpuMs(name, shape, size);
    if (whole < NOTABLE_MS || whole < WORST_RATIO * await cpuMs(name, shape, size / 4)) return false;
  }
  return true;
}

for (const [name, { pieces }] of isLong ? Object.entries(TARGETS) : []) {
  const some = (minLength, maxLength) =>
    fc.string({ unit: fc.constantFrom(...pieces), minLength, maxLength });
  const shapes = [
    ...pieces.map((piece) => ["", piece, "!"]),
    ...await fc.sample(fc.tuple(some(0, 2), some(1, 3), some(0, 2)), {
      seed,
      numRuns: Math.ceil(numRuns / 40),
    }),
  ];
  Deno.test(`growth: ${name} (${shapes.length} shapes)`, async () => {
    for (const shape of shapes) {
      assert.equal(await isWorseThanLinear(name, shape).catch(String), false, JSON.stringify(shape));
    }
  });
}
