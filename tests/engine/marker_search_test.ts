import assert from "node:assert/strict";
import * as fc from "fast-check";
import { agents } from "../../src/agents/table.ts";
import { encode } from "../../src/system/text.ts";
import { markerSearch } from "../../src/engine/stream/marker_search.ts";
import { markersOf } from "../../src/engine/stream/markers.ts";

const text = (minLength, maxLength) => fc.string({ unit: fc.constantFrom("a", "b"), minLength, maxLength });

Deno.test("every marker is found, in order, wherever it stands", async () => {
  const property = fc.property(
    fc.array(text(4, 9), { minLength: 1, maxLength: 4 }),
    fc.array(text(0, 12)),
    (markers, gaps) => {
      const stream = gaps.map((gap, at) => gap + markers[at % markers.length]).join("");
      const expected = [...stream].flatMap((_, at) =>
        markers.flatMap((marker, index) => stream.startsWith(marker, at) ? [[at, index]] : [])
      );
      const found = [];
      markerSearch(markers)(encode(`x${stream}`).subarray(1), (at, marker) => found.push([at, marker]));
      assert.deepEqual(found, expected);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

Deno.test("a marker that is too short is refused, and no agent has one", () => {
  assert.throws(() => markerSearch(['"a"']), /at least 4 bytes/);
  for (const agent of Object.values(agents)) {
    markerSearch(markersOf(agent.reader({ cwd: "/", env: {}, access: "write" })).map(({ text }) => text));
  }
});
