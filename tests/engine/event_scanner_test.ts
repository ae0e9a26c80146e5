import assert from "node:assert/strict";
import fc from "fast-check";
import { remove } from "../../src/system/files.ts";
import { encode } from "../../src/system/text.ts";
import { EventScanner } from "../../src/engine/stream/event_scanner.ts";
import { LogFile } from "../../src/engine/stream/log_file.ts";

const MARKERS = { every: ['"every"'], last: ['"last"'], repeated: ['"repeated"'] };

/** The ids of the events that are read, when the stream arrives `size` bytes at a time. */
function scan(events, size) {
  const dir = Deno.makeTempDirSync();
  const read = [];
  try {
    using log = new LogFile("events", dir);
    const scanner = new EventScanner(log.file, 0, MARKERS, ({ id }) => read.push(id));
    const stream = encode(events.map((event, id) => JSON.stringify({ id, ...event })).join("\n"));
    for (let at = 0; at < stream.length; at += size) {
      const chunk = stream.slice(at, at + size);
      log.append(chunk);
      scanner.feed(chunk);
      chunk.fill(0);
    }
    scanner.finish();
    return read;
  } finally {
    remove(dir);
  }
}

Deno.test("each wanted line is read once, however the stream is cut", () => {
  const event = fc.record({ kinds: fc.shuffledSubarray(["every", "last", "other"]), pad: fc.nat(700) });
  const property = fc.property(fc.array(event), fc.integer({ min: 1, max: 1500 }), (events, size) => {
    const having = (kind) => events.flatMap(({ kinds }, id) => kinds.includes(kind) ? [id] : []);
    assert.deepEqual(
      scan(events.map(({ kinds, pad }) => ({ pad: "é".repeat(pad), kinds })), size),
      [...new Set([...having("every"), ...having("last").slice(-1)])],
    );
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

Deno.test("a huge line is read for a last message, but not for a repeated fact", () => {
  const pad = "x".repeat(3_000_000);
  assert.deepEqual(scan([{ kind: "repeated" }], 65536), [0]);
  assert.deepEqual(scan([{ kind: "repeated", pad }], 65536), []);
  assert.deepEqual(scan([{ kind: "repeated", pad, also: "last" }], 65536), [0]);
});
