// The limits on what a worker prints and writes, each at its value and just past it.
import assert from "node:assert/strict";
import { callOf, reports } from "../protocol/world.ts";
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

limit("stray braces after an event", async (w) => {
  w.does(`${resultOf(99)} | tr -d '\\n'; echo '${"}".repeat(15)}'`);
  await w.takes(...RELAY);
  w.does(`${resultOf(99)} | tr -d '\\n'; echo '${"}".repeat(16)}'`);
  await w.stops(/without a result/, ...RELAY);
}, "claude");

limit("a summary, and a heading's markup", async (w) => {
  const heading = (length) => `# *${"h".repeat(length - 2)}*`;
  w.does(reports("codex", `# Summary\n${"s".repeat(1500)}\n${heading(1000)}\n${heading(1001)}`));
  const { json, response } = await w.delegate();
  assert.match(response.index, /1\. h{998}\n# 2\. \*h{999}\*$/);
  assert.match((await w.json("status", json.run_id)).summary, /^s{1500}$/);
  w.does(reports("codex", `# Summary\n${"s".repeat(1501)}`));
  assert.match((await run(w)).summary, /^s{1500}…$/);
});

limit("the changed files that are listed", async (w) => {
  w.succeeds("for n in $(seq 201); do echo $$ > f$n.txt; done");
  const listed = (text) => new Set(text.match(/f\d+\.txt/g)).size;
  assert.equal(listed(await w.takes("delegate", ["run", "x"])), 30);
  assert.equal(listed(await w.takes("relay", ["--implementer", "codex"], { stdin: "x" })), 40);
  assert.equal((await w.delegate()).json.changes.length, 200);
});

largeLimit("a call of git that never ends", async (w) => {
  w.write(
    "../bin/git",
    `#!/bin/sh\ncase "$*" in *status*) exec sleep 300; esac\nexec ${w.system}/git "$@"\n`,
    0o755,
  );
  const { changes, warnings } = await run(w);
  assert.equal(changes, null);
  assert.match(warnings.join(), /took over 60 s/);
});
