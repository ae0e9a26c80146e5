import assert from "node:assert/strict";
import * as fc from "fast-check";
import { remove } from "../../src/system/files.ts";
import { encode } from "../../src/system/text.ts";
import { EventScanner } from "../../src/engine/stream/event_scanner.ts";
import { LogFile } from "../../src/engine/stream/log_file.ts";

const says = ({ id }) => [{ type: "message", text: id }];
const READER = {
  namesOf: ({ kind }) => [kind],
  always: { always: says },
  latest: { latest: says },
  progress: { progress: says },
  sessionFields: ["in.session"],
};
/** Together these are more than is parsed at once. */
const FLOOD = Array(3).fill({ kind: "progress", pad: "x".repeat(800_000) });

/** The ids of the events that are read, and the sessions, when the stream arrives `size` bytes at a time. */
function scan(events, size) {
  const dir = Deno.makeTempDirSync();
  const read = [];
  try {
    using log = new LogFile("events", dir);
    const scanner = new EventScanner(log.file, 0, READER, ({ text, id }) => read.push(text ?? id));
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

Deno.test("each wanted line is read once, however the stream is cut", async () => {
  const event = fc.record({
    kind: fc.constantFrom("always", "latest", "progress", "other"),
    pad: fc.nat(700),
  });
  const property = fc.property(fc.array(event), fc.integer({ min: 1, max: 1500 }), (events, size) => {
    assert.deepEqual(
      scan(events.map(({ kind, pad }) => ({ pad: "é".repeat(pad), kind })), size),
      events.flatMap(({ kind }, id) => kind === "other" ? [] : [id]),
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

Deno.test("a flood hides progress, and all but the last of the latest", () => {
  const kinds = ["latest", "progress", "latest", "always", "progress"];
  assert.deepEqual(scan([...FLOOD, ...kinds.map((kind) => ({ kind }))], 65536), [0, 1, 2, 6, 5]);
});

Deno.test("a line that is read late for its session reaches no handler", () => {
  assert.deepEqual(scan([...FLOOD, { kind: "progress", in: { session: "s" } }], 65536), [0, 1, 2, "s"]);
});

Deno.test("a huge line is read for a last message, but not for a session", () => {
  const pad = "x".repeat(3_000_000);
  assert.deepEqual(scan([{ in: { session: "s" } }], 65536), ["s"]);
  assert.deepEqual(scan([{ in: { session: "s" }, pad }], 65536), []);
  assert.deepEqual(scan([{ in: { session: "s" }, pad, kind: "latest" }], 65536), ["s", 0]);
});
