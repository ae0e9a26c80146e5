// Inputs that once took quadratic time or worse. At these sizes that would be many minutes.
import assert from "node:assert/strict";
import { kimi } from "../../src/agents/kimi.ts";
import { applyEvent, emptyTranscript } from "../../src/agents/transcript.ts";
import { parseYaml } from "../../src/config/yaml_document.ts";
import { readLine } from "../../src/engine/stream/read_line.ts";
import { feed } from "./targets.ts";

const MILLION = 1_000_000;
const numbered = (count, line) => Array.from({ length: count }, (_, at) => line(at)).join("\n");

const FLOODS = [
  ["Codex's rules", "empty lines", "\n".repeat(MILLION)],
  ["a project's .env", "carriage returns", "\r".repeat(MILLION)],
  ["a project's .env", "line separators", "\u2028".repeat(MILLION)],
  ["flags", "one flag repeated", `${"--verify\nx\n".repeat(MILLION / 2)}`],
  ["flags", "commas", `--fallback=${",".repeat(MILLION)}`],
];

for (const [name, what, text] of FLOODS) {
  Deno.test(`flood: ${what} in ${name}`, async () => assert.ok(await feed(name, text)));
}

Deno.test("flood: a relay's report of many messages", () => {
  const transcript = emptyTranscript();
  const reader = kimi.reader({ cwd: "/", env: {}, access: "write", options: { allMessages: true } });
  const line = JSON.stringify({ role: "assistant", content: "x".repeat(98) });
  for (let n = 0; n < 200_000; n++) {
    for (const event of readLine(reader, line)!) applyEvent(transcript, event);
  }
  assert.equal(transcript.message!.length, 200_000 * 100 - 2);
});

Deno.test("flood: YAML's keys and aliases", () => {
  const valueOf = (text) => parseYaml("f", text).value;
  assert.equal(Object.keys(valueOf(numbered(20_000, (at) => `k${at}: v`))).length, 20_000);
  assert.equal(valueOf(`a: &a x\nb: &b [${"*a,".repeat(20_000)}]\nc: *b`).c.length, 20_000);
  const doubling = numbered(40, (at) => `k${at + 1}: &k${at + 1} [*k${at}, *k${at}]`);
  assert.throws(() => valueOf(`k0: &k0 x\n${doubling}`), /limit of 200,000 values/);
});

Deno.test("YAML's aliases take the latest anchor, and a list is no key", () => {
  const { value } = parseYaml("f", "a: &all [&x one]\nb: &x two\nc: *all\nd: *x");
  assert.deepEqual(value, { a: ["one"], b: "two", c: ["one"], d: "two" });
  assert.throws(() => parseYaml("f", "[a]: b"), /f:1:1: .*a key must be plain text/);
  assert.throws(() => parseYaml("f", "a: *b"), /f:1:4: \*b has no anchor/);
});
