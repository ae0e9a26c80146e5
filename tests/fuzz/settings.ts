import * as fc from "fast-check";

const asked = Deno.env.get("DELEGATE_TEST_RUNS");

/** Whether this is `deno task fuzz`, and not the suite. */
export const isLong = asked !== undefined;
export const seed = Number(Deno.env.get("DELEGATE_TEST_SEED") ?? 1);
/** The inputs for each parser. */
export const numRuns = Number(asked ?? 150);

/** Registers a property. A costly one takes only a `share` of the inputs. */
export function fuzz(name, input, check, share = 1) {
  const runs = Math.ceil(numRuns * share);
  Deno.test(`fuzz: ${name} (${runs} inputs)`, () =>
    fc.assert(fc.asyncProperty(input, async (value) => void await check(value)), {
      seed,
      numRuns: runs,
      includeErrorInReport: true,
    }));
}
