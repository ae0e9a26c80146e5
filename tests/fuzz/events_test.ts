// Each CLI's own events, with values of the wrong shape, cut lines and junk, through the scanner and the reader.
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import * as fc from "fast-check";
import { agents } from "../../src/agents/table.ts";
import { applyEvent, emptyTranscript } from "../../src/agents/transcript.ts";
import { relayProfiles } from "../../src/doors/relay/profiles/table.ts";
import { readReport } from "../../src/engine/verdict/report.ts";
import { EventScanner } from "../../src/engine/stream/event_scanner.ts";
import { LogFile } from "../../src/engine/stream/log_file.ts";
import { parseLine } from "../../src/engine/stream/parse_line.ts";
import { remove } from "../../src/system/files.ts";
import { encode } from "../../src/system/text.ts";
import { recording } from "../relay/world.ts";
import { readText } from "../support/scratch.ts";
import { fuzz } from "./settings.ts";
import { dir, ending } from "./targets.ts";

const ODD = [null, true, -1, 1e308, "", "constructor", "__proto__", [], [null], [[]], {}, { length: 1 }];
const odd = fc.oneof(
  fc.constantFrom(...ODD, { toString: 1 }, [{ toString: 1 }]),
  fc.jsonValue({ maxDepth: 1 }),
);

/** The events of a CLI's good and failed runs. */
async function eventsOf(key) {
  const { success, failure } = (await import(`../agents/cases/${key}.ts`)).default;
  const recorded = [...Deno.readDirSync(dirname(recording("any")))]
    .filter(({ name }) => name.startsWith(`${key}-`))
    .flatMap(({ name }) => readText(recording(name.replace(".jsonl", ""))).split("\n").flatMap(parseLine));
  return [...recorded, ...[success, failure.stdout].filter(Array.isArray).flat(), { type: "error" }];
}

/** The value with one part replaced. `steps` choose the way down to it. */
function replaced(value, [step, ...steps], part) {
  const keys = value && typeof value === "object" ? Object.keys(value) : [];
  if (step === undefined || !keys.length) return part;
  const [key, copy] = [keys[step % keys.length], Array.isArray(value) ? [...value] : { ...value }];
  return Object.assign(copy, { [key]: replaced(value[key], steps, part) });
}

function assertSound(transcript) {
  const isOf = (type, ...values) => values.every((value) => value == null || typeof value === type);
  const { sessionId, model, message, activity, failure, usage, turns, liveTokens, deniedTools } = transcript;
  assert.ok(isOf("string", sessionId, model, message, activity, failure?.message, ...deniedTools), "a text");
  assert.ok(isOf("number", turns, liveTokens, ...Object.values(usage ?? {})), "a figure");
  assert.equal(typeof readReport(transcript, { structured: true } as never).report, "string");
}

for (const agent of Object.values(agents)) {
  const change = fc.tuple(fc.array(fc.nat(999), { minLength: 1, maxLength: 5 }), odd);
  const event = fc.tuple(fc.constantFrom(...await eventsOf(agent.key)), fc.array(change, { maxLength: 4 }))
    .map(([event, changes]) => changes.reduce((event, [steps, part]) => replaced(event, steps, part), event));
  const line = fc.tuple(event, fc.constantFrom("\n", "\n", "\n", "\r\n", "", "}\n", "\n{"), fc.nat(9))
    .map(([event, end, cut]) => JSON.stringify(event).slice(0, cut ? undefined : -9) + end);
  const input = fc.tuple(fc.array(line, { maxLength: 8 }), fc.integer({ min: 30, max: 3000 }), fc.boolean());

  fuzz(`${agent.key}'s events`, input, ([lines, chunkSize, isRelay]) => {
    const relay = relayProfiles[agent.key];
    const options = isRelay && relay?.options?.({}) || {};
    const reader = agent.reader({ cwd: dir, env: { HOME: dir }, access: "write", options });
    const transcript = emptyTranscript();
    const take = (event) => {
      const { text, name, detail, error, tool, id } = event;
      assert.ok(
        [text, name, detail, error, tool, id].every((value) => typeof (value ?? "") === "string"),
        "a text",
      );
      applyEvent(transcript, event);
    };
    remove(join(dir, "events"));
    using log = new LogFile("events", dir);
    const scanner = new EventScanner(log.file, log.size, reader, take);
    const stream = encode(lines.join(""));
    for (let at = 0; at < stream.length; at += chunkSize) {
      log.append(stream.subarray(at, at + chunkSize));
      scanner.feed(stream.subarray(at, at + chunkSize));
      scanner.tick(250);
    }
    scanner.finish();
    reader.end?.({ ...ending(lines.join("")), finalText: () => undefined }).forEach(take);
    assertSound(transcript);
    const request = { access: "write", worker: { agent: agent.key } };
    const view = { asked: {}, request, options, transcript, version: null, outDir: dir };
    JSON.stringify([relay?.fields(view), relay?.summary?.(view)]);
    for (const event of lines.flatMap(parseLine)) agent.interactive?.hook?.read(event);
  }, 0.25);
}
