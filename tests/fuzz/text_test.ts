import assert from "node:assert/strict";
import * as fc from "fast-check";
import { compact, memberOf } from "../../src/doors/scripts/json_text.ts";
import { parseObject } from "../../src/engine/stream/parse_line.ts";
import { fuzz } from "./settings.ts";
import { feed, TARGETS } from "./targets.ts";

for (const [name, { pieces, samples }] of Object.entries(TARGETS)) {
  const soup = (maxLength) => fc.string({ unit: fc.constantFrom(...pieces), maxLength, size: "max" });
  const edits = fc.array(fc.tuple(fc.nat(999), fc.nat(4), soup(3)), { maxLength: 3 });
  const mutant = fc.tuple(fc.constantFrom(...samples), edits).map(([sample, edits]) =>
    edits.reduce((text, [place, cut, added]) => {
      const at = place % (text.length + 1);
      return text.slice(0, at) + added + text.slice(at + cut);
    }, sample)
  );
  fuzz(name, fc.oneof(soup(30), mutant), (text) => feed(name, text));
}

Deno.test("fuzz: each parser takes the samples that are mutated", async () => {
  for (const [name, { samples }] of Object.entries(TARGETS)) assert.ok(await feed(name, samples[0]), name);
});

Deno.test("fuzz: any field of an event can be put into a message", () => {
  assert.equal(`${parseObject('{"subtype":[{"toString":1}]}')!.subtype}`, "[object Object]");
});

fuzz(
  "read-json agrees with JSON.parse",
  fc.tuple(fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 })), fc.nat(2)),
  ([object, indent]) => {
    const text = JSON.stringify(object, null, indent);
    for (const key of Object.keys(object)) {
      assert.equal(compact(memberOf(text, key)!), JSON.stringify(object[key]));
    }
  },
);
