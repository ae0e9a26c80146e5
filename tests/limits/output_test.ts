// The limits on what a worker prints and writes, each at its value and just past it.
import assert from "node:assert/strict";
import { callOf } from "../protocol/world.ts";
import { largeLimit, limit } from "./capped.ts";

const MIB = 1024 ** 2;
const repeat = (char, count) => `head -c ${count} /dev/zero | tr '\\0' '${char}'`;
const RELAY = ["relay", ["--implementer", "claude"], { stdin: "x" }];
const run = async (w, ...flags) => JSON.parse(await w.takes("delegate", ["run", "x", "--json", ...flags]));

/** A result event of exactly so many bytes. */
function resultOf(bytes) {
  const start = '{"type":"result","subtype":"success","result":"';
  return `printf %s '${start}'; ${repeat("x", bytes - start.length - 2)}; echo '"}'`;
}

largeLimit("one event", async (w) => {
  w.does(resultOf(256 * MIB));
  await w.takes(...RELAY);
  w.does(resultOf(256 * MIB + 1));
  await w.stops(/limit of 256 MiB/, ...RELAY);
}, "claude");

limit("an event's nesting", async (w) => {
  const usage = `${repeat("[", 100_000)}; ${repeat("]", 100_000)}`;
  w.does(
    `printf %s '{"type":"result","subtype":"success","result":"Done.","usage":{"a":'; ${usage}; echo '}}'`,
  );
  assert.match(await w.takes(...RELAY), /^result: /m);
  await w.takes("run", callOf({}), { stdin: "x" });
}, "claude");

limit("a line in `logs`", async (w) => {
  w.succeeds(`${repeat("x", 8 * MIB - 1)}; echo; ${repeat("y", 8 * MIB)}; echo`);
  await run(w);
  assert.match(await w.takes("delegate", ["logs", "last"]), /^x{1999}…\n\(a line of 8388609 bytes/m);
});

largeLimit("a report in plain text", async (w) => {
  w.worker("aider", `printf A; ${repeat("x", 64 * MIB - 1)}`);
  assert.match(await w.takes("relay", ["--implementer", "aider"], { stdin: "x" }), /^Axxx/m);
  w.worker("aider", `printf A; ${repeat("x", 64 * MIB)}`);
  assert.match(await w.takes("relay", ["--implementer", "aider"], { stdin: "x" }), /^xxxx/m);
});

largeLimit("one changed file", async (w) => {
  w.succeeds(`truncate -s ${50 * MIB} fits.bin; truncate -s ${50 * MIB + 1} over.bin`);
  const { changes, warnings } = await run(w);
  assert.deepEqual(changes.map(({ path }) => path), ["fits.bin", "over.bin"]);
  assert.deepEqual(warnings.join().match(/\w+\.bin/g), ["over.bin"]);
});

largeLimit("the dirty files that are copied", async (w) => {
  w.sh(`for n in $(seq 10 41); do truncate -s ${32 * MIB} $n.bin; done`);
  w.succeeds("echo more >> 10.bin; echo more >> 41.bin; [ ! -e last.bin ] || echo more >> last.bin");
  assert.deepEqual((await run(w)).warnings, []);
  w.sh(`truncate -s ${32 * MIB} 10.bin 41.bin; echo > last.bin`);
  assert.deepEqual((await run(w)).warnings.join().match(/\w+\.bin/g), ["last.bin"]);
});
