// read-json, read-response and read-request.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { assertFails, test } from "./world.ts";

const VALUES = [
  ["{}", ".constructor", "null"],
  ["{}", ".__proto__", "null"],
  ['{"__proto__":{"a":1}}', ".__proto__.a", "1"],
  ['{"n":12345678901234567890}', ".n", "12345678901234567890"],
  ['{"b":1, "2":[12345678901234567890], "1":{}}', ".", '{"b":1,"2":[12345678901234567890],"1":{}}'],
  ['{"a":null}', ".a.b.c", "null"],
  ['{"a":1,"a":2}', ".a", "2"],
  ['{"\\u0061":"\\u65d7\\n"}', ".a", "旗\n"],
  ['\ufeff{\r\n"a-b_1": ""\r\n}\r\n', ".a-b_1", ""],
  ['"text"', ".", "text"],
];

test("read-json prints what the file says", "claude", async (w) => {
  for (const [stdin, path, printed] of VALUES) {
    const { stdout } = await w.run("read-json", [path, ""], { stdin });
    assert.deepEqual([stdin, stdout], [stdin, `${printed}\n`]);
  }
});

test("read-json tells its failures apart", "claude", async (w) => {
  for (const args of [[], [""], ["a"], [".a."], ["..a"], [".a b"]]) {
    assertFails(await w.run("read-json", args, { stdin: "{}" }), 2);
  }
  assertFails(await w.run("read-json", [".", w.repo]), 3);
  for (const stdin of ["", " \n", '{"a":1} x', '{"a":1,}', '{"a":01}']) {
    assertFails(await w.run("read-json", [".a"], { stdin }), 4);
  }
  for (const stdin of ['{"a":[1]}', '{"a":0}', '{"a":false}', '{"a":""}', "[]"]) {
    assertFails(await w.run("read-json", [".a.0"], { stdin }), 5);
  }
});

test("read-json survives very deep and very long values", "claude", async (w) => {
  const deep = "[".repeat(200_000) + "]".repeat(200_000);
  const run = await w.run("read-json", ["."], { stdin: deep });
  if (run.code) assertFails(run, 4, /limit/);
  else assert.equal(run.stdout, `${deep}\n`);
  const long = '"\n'.repeat(2_000_000);
  assert.ok(
    (await w.run("read-json", [".a"], { stdin: JSON.stringify({ a: long }) })).stdout === `${long}\n`,
  );
});

test("read-json finds any value at any path, however it is laid out", "claude", async (w) => {
  const value = fc.jsonValue({ stringUnit: "grapheme", maxDepth: 3 });
  const path = fc.array(fc.stringMatching(/^[A-Za-z0-9_-]{1,6}$/), { maxLength: 3 });
  const layout = fc.constantFrom("", " ", "\t");
  const property = fc.asyncProperty(value, value, path, layout, async (wanted, decoy, keys, indent) => {
    const root = keys.reduceRight(
      (inner, key) => ({ '"}': { [key]: decoy }, [key]: inner, "{": decoy }),
      wanted,
    );
    const { stdout } = await w.run("read-json", [`.${keys.join(".")}`], {
      stdin: JSON.stringify(root, null, indent),
    });
    assert.equal(stdout, `${typeof wanted === "string" ? wanted : JSON.stringify(wanted)}\n`);
  });
  await fc.assert(property, { seed: 5, numRuns: 40, endOnFailure: true });
});

async function respond(w, markdown) {
  await w.run("build-response", ["partial", "worker", "res.json"], { stdin: markdown });
  return (selector, max = "") =>
    w.run("read-response", ["res.json", selector], { env: { DELEGATE_RESPONSE_INLINE_MAX: String(max) } });
}

test("the threshold is the file's size in bytes", "claude", async (w) => {
  const read = await respond(w, "# Summary\n旗\n# Rest\nhidden");
  const { size } = Deno.statSync(`${w.repo}/res.json`);
  assert.match((await read("auto", size + 1)).stdout, /hidden/);
  assert.doesNotMatch((await read("auto", size)).stdout, /hidden/);
  for (const max of ["1.5", "ten"]) assertFails(await read("auto", max), 2, /DELEGATE_RESPONSE_INLINE_MAX/);
  assert.equal((await read("", "ten")).stdout, "partial\n");
});

test("a digest takes the first exact name, at any level, in its own order", "claude", async (w) => {
  const read = await respond(
    w,
    "# Blockers\nB\n# summary\nno\n# Findings so far\nno\n### Findings\n🎯🎯🎯\n## Summary\nS\n# Summary\nno",
  );
  const blocks = (await read("decision", 15)).stdout.split(/^===== /m).slice(2);
  assert.equal(blocks.length, 3);
  assert.equal(blocks[0], "section[4] (Summary) =====\n## Summary\nS\n");
  assert.match(blocks[1], /^section\[3\] \(Findings\) =====\n### Findings\n🎯🎯\n[^\n]+\n$/u);
  assert.match(blocks[2], /^section\[0\] \(Blockers\) =====\n# Blockers\nB\n[^\n]+\n$/);
  assert.match(
    (await (await respond(w, "# A\n# B\n# C\n# D\n# E\n# F\n# G"))("auto", 1)).stdout,
    /7[^\n]*\n$/,
  );
});

test("the readers refuse what is not theirs, and take a BOM", "claude", async (w) => {
  for (const content of ["[]", "null", ""]) {
    assertFails(await w.run("read-response", [w.write("bad.json", content)]), 2);
  }
  assertFails(await w.run("read-response", []), 2);
  const read = await respond(w, "# A");
  for (const selector of ["-1", "1.0", "constructor"]) assertFails(await read(selector), 1);
  w.write("res.json", `\ufeff${w.read("res.json").replaceAll("\n", "\r\n")}`);
  assert.equal((await read("0")).stdout, "# A\n");
});

test("read-request has an index, sections and the first six fields", "claude", async (w) => {
  const { request_file } = await w.prepared();
  const read = (...selector) => w.run("read-request", [request_file, ...selector]);
  assert.equal((await read()).stdout, "# 0. Objective\n## 1. Scope\n");
  assert.equal((await read("1")).stdout, "## Scope\nsrc/ only\n");
  const meta = {
    ...{ protocol_version: 1, type: "request", task_type: "chore", model: "haiku" },
    ...{ task_type_chain: ["chore"], requester_session_id: "caller-1" },
  };
  assert.equal((await read("meta")).stdout, `${JSON.stringify(meta, null, 2)}\n`);
  assertFails(await read("2"), 5);
  for (const selector of ["auto", "status"]) assertFails(await read(selector), 1);
});
