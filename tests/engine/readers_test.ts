// What the readers make of a CLI's lines.
import assert from "node:assert/strict";
import { agents } from "../../src/agents/table.ts";
import { applyEvent, emptyTranscript } from "../../src/agents/transcript.ts";
import { readLine } from "../../src/engine/stream/read_line.ts";
import { recording } from "../relay/world.ts";
import { readText } from "../support/scratch.ts";

function eventsOf(key, lines) {
  const reader = agents[key].reader({ cwd: "/", env: {}, access: "write" });
  return lines.flatMap((line) => readLine(reader, line) ?? []);
}

const recorded = (key) => eventsOf(key, readText(recording(`${key}-success-edit`)).split("\n"));

function transcriptOf(key, ...raws) {
  const transcript = emptyTranscript();
  for (const event of eventsOf(key, raws.map((raw) => JSON.stringify(raw)))) applyEvent(transcript, event);
  return transcript;
}

for (const key of ["claude", "codex", "gemini", "copilot", "grok", "pi", "omp", "cline", "kimi"]) {
  Deno.test(`${key}'s recorded tool calls open and close`, () => {
    const transcript = emptyTranscript();
    const open = recorded(key).map((event) => (applyEvent(transcript, event), transcript.openCalls.size));
    assert.deepEqual([Math.max(...open), open.at(-1)], [1, 0]);
  });
}

for (
  const [key, ...expected] of [
    ["claude", "Write /work-tree/hello.txt", "Bash cat hello.txt"],
    ["codex", "file_change add /work-tree/hello.txt", "/bin/bash -lc 'cat hello.txt'"],
  ]
) {
  Deno.test(`${key}'s events show each call, and each message once`, () => {
    const shown = recorded(key).map(({ text, name, detail }) => text ?? [name, detail].join(" ").trim());
    assert.deepEqual(shown.filter(Boolean), [...expected, "Created hello.txt."]);
  });
}

Deno.test("the background commands stay as they were at the report, until another turn begins", () => {
  const tasks = (...names) => ({
    type: "system",
    subtype: "background_tasks_changed",
    tasks: names.map((description) => ({ description })),
  });
  const stopped = [tasks("serve"), { type: "result", subtype: "success", structured_output: {} }, tasks()];
  assert.deepEqual(transcriptOf("claude", ...stopped).background, ["serve"]);
  assert.deepEqual(transcriptOf("claude", ...stopped, { type: "system", subtype: "init" }).background, []);
});

Deno.test("a warning of Codex's does not count as an answer", () => {
  const retry = { type: "error", message: "Reconnecting..." };
  const item = (item) => ({ type: "item.completed", item });
  assert.equal(
    transcriptOf("codex", retry, item({ type: "error", message: "Falling back" }), retry).retries,
    2,
  );
  assert.equal(transcriptOf("codex", retry, item({ type: "reasoning", text: "Hm." }), retry).retries, 1);
});
