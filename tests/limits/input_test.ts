// The limits on what users give us, each at its value and just past it.
import assert from "node:assert/strict";
import { callOf, MODELS } from "../protocol/world.ts";
import { largeLimit, limit } from "./capped.ts";

const TEN_MB = 10_000_000;
const filled = (unit, bytes, start = "", end = "") =>
  (start + unit.repeat((bytes - start.length - end.length) / unit.length) + end).padEnd(bytes);
const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
const CONFIG = "../home/.config/delegate-skills/config.json";
const DOORS = [
  ["relay", ["--implementer", "codex"]],
  ["run", callOf({ model: MODELS.codex })],
  ["delegate", [
    "run",
  ]],
];
const dryRun = (world, name, text) => ["delegate", ["batch", world.write(`../${name}`, text), "--dry-run"]];

const briefsOf = (unit) => async (w) => {
  for (const [program, args] of DOORS) {
    await w.takes(program, args, { stdin: filled(unit, TEN_MB) });
    await w.stops(/limit of 10,000,000 bytes/, program, args, { stdin: filled(unit, TEN_MB + 1) });
  }
};
limit("a brief", briefsOf(`${"Some words. ".repeat(80)}\n`));
largeLimit("a brief of nothing but headings", briefsOf("# a\n"));

limit("a brief that goes in an argument", async (w) => {
  const args = ["--implementer", "vibe"];
  w.worker("vibe", `echo '{"type":"message","role":"assistant","content":"Done."}'`);
  await w.takes("relay", args, { stdin: "x".repeat(120 * 1024) });
  await w.stops(/limit of 120 KiB/, "relay", args, { stdin: "x".repeat(120 * 1024 + 1) });
});

limit("a config's size and nesting", async (w) => {
  const lanes = (text) => (w.write(CONFIG, text), ["delegate", ["lanes"]]);
  const start = '{"version":"delegate-fleet.v1"';
  const sized = (bytes) => lanes(filled("x", bytes, `${start}/*`, "*/}"));
  await w.takes(...sized(TEN_MB));
  await w.stops(/limit of 10,000,000/, ...sized(TEN_MB + 1));
  await w.stops(/must be an object/, ...lanes(`${start},"lanes":${nested(50)}}`));
  await w.stops(/limit of 50/, ...lanes(`${start},"lanes":${nested(51)}}`));
});

limit("a batch's tasks, in one chain", async (w) => {
  const chain = (length) =>
    JSON.stringify({
      tasks: Array.from({ length }, (_, id) => ({ id, brief: "x", needs: id + 1 < length ? id + 1 : [] })),
    });
  await w.takes(...dryRun(w, "a.yaml", chain(2000)));
  await w.stops(/limit of 2000 tasks/, ...dryRun(w, "a.json", chain(2001)));
});

limit("YAML's nesting, however it is written", async (w) => {
  const indented = (depth) => Array.from({ length: depth }, (_, at) => `${" ".repeat(at)}a:`).join("\n");
  await w.stops(/unknown key/, ...dryRun(w, "a.yaml", indented(50)));
  for (const text of [indented(51), indented(4000), "[a,".repeat(50_000), "? ".repeat(50_000)]) {
    await w.stops(/limit of 50/, ...dryRun(w, "a.yaml", text));
  }
});

limit("a batch file's tokens", async (w) => {
  const list = (tokens) => dryRun(w, "a.json", `[${"1,".repeat(tokens / 2 - 1)}]${tokens % 2 ? "]" : ""}`);
  await w.stops(/must be an object/, ...list(500_000));
  await w.stops(/limit of 500,000 tokens/, ...list(500_001));
  for (const name of ["a.json", "a.yaml"]) {
    await w.stops(/limit of/, ...dryRun(w, name, filled("1,", TEN_MB, '{"tasks":[', "1]}")));
    await w.stops(/limit of/, ...dryRun(w, name, filled("]", TEN_MB)));
  }
});

limit("the nesting of JSON for read-json", async (w) => {
  assert.equal((await w.takes("read-json", ["."], { stdin: nested(1000) })).trim(), nested(1000));
  await w.stops(/limit of 1000/, "read-json", ["."], { stdin: nested(1001) });
});

largeLimit("the size of the scripts' JSON", async (w) => {
  const MIB = 1024 ** 2;
  const file = (unit, bytes, start, end) =>
    w.write("../r.json", filled(unit, bytes, `{"status":"ok","a":${start}`, `${end}}`));
  for (const shape of [["x", '"', '"'], ['"Some words, to fill a short section.",', "[", "1]"]]) {
    const [unit, ...ends] = shape;
    assert.equal(await w.takes("read-json", [".status", file(unit, 256 * MIB, ...ends)]), "ok\n");
    assert.equal(await w.takes("read-response", ["../r.json", "status"]), "ok\n");
  }
  await w.stops(/limit of 268,435,456/, "read-json", [".status", file("x", 256 * MIB + 1, '"', '"')]);
});

limit("the values of flags", async (w) => {
  const flags = [
    ["--timeout", "596h31m23s", "596h31m24s"],
    ["--rounds", "20", "21"],
    ["--model", `codex:${"m".repeat(200)}`, `codex:${"m".repeat(201)}`],
  ];
  const run = ["run", "x", "--verify", "true", "--verify-unsandboxed"];
  await w.takes("delegate", [...run, ...flags.flatMap(([flag, most]) => [flag, most])]);
  for (const [flag, , over] of flags) {
    await w.stops(/596h31m23s|to 20|200 characters/, "delegate", [...run, flag, over]);
  }
  const [, batch] = dryRun(w, "a.yaml", "tasks: [{id: a, brief: x}]");
  await w.takes(...dryRun(w, "b.yaml", `tasks: [{id: ${"a".repeat(64)}, brief: x}]`));
  await w.stops(/at most 64/, ...dryRun(w, "b.yaml", `tasks: [{id: ${"a".repeat(65)}, brief: x}]`));
  await w.takes("delegate", [...batch, "--jobs", "64"]);
  await w.stops(/64/, "delegate", [...batch, "--jobs", "65"]);
});

limit("the depth of delegation", async (w) => {
  const above = (depth) => ({ stdin: "x", env: { DELEGATE_DEPTH: String(depth) } });
  for (const [program, args] of DOORS) {
    await w.takes(program, args, above(3));
    await w.stops(/the limit is 4/, program, args, above(4));
  }
});
