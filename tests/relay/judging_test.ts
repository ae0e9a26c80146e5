// How a worker's events become a verdict.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { encode } from "../../src/system/text.ts";
import {
  assertFields,
  CLIS,
  closing,
  finish,
  notePid,
  opening,
  print,
  recording,
  SESSION,
  test,
} from "./world.ts";

// A recording; its failure's kind (null for none) and whether a retry may help; words of the CLI's own.
const RECORDINGS: [string, string | null, boolean, string][] = [
  ["claude-success-edit", null, false, "Created hello.txt."],
  ["claude-resume", null, false, "Nothing more to do."],
  ["claude-structured-output", null, false, '{"status":"done"}'],
  ["claude-permission-denied", null, false, "The push was denied."],
  ["claude-auth-failure", "auth", false, "Invalid API key"],
  ["claude-rate-limit", "rate_limit", true, "rate limited"],
  ["claude-overloaded", "overloaded", true, "Repeated 529"],
  ["claude-max-turns", "max_turns", false, "maximum number of turns"],
  ["claude-max-budget", "budget", false, "maximum budget"],
  ["claude-resume-unknown", "session_not_found", false, "No conversation found"],
  ["claude-sandbox-missing", "sandbox_unavailable", false, "bubblewrap"],
  ["codex-success-edit", null, false, "Created hello.txt."],
  ["codex-resume", null, false, "Nothing more to do."],
  ["codex-recovered", null, false, "Done."],
  ["codex-auth-failure", "auth", false, "Incorrect API key"],
  ["codex-rate-limit", "rate_limit", true, "429 Too Many Requests"],
];

for (const [name, kind, retryable, words] of RECORDINGS) {
  test(`the recording ${name} is ${kind ?? "completed"}`, name.split("-")[0], async (w) => {
    // A failure in the events counts whatever the exit code says.
    for (const exit of kind ? [1, 0] : [0]) {
      w.worker(w.cli, `cat '${recording(name)}'; exit ${exit}`);
      const { code, stdout, result } = await w.relay();
      assert.ok(stdout.includes(words), stdout);
      assert.equal(code, kind ? 1 : 0);
      if (!kind) return assertFields(result, { status: "completed", failure: null, finalMessage: words });
      assertFields(result, { status: "failed", exitCode: 1 });
      assertFields(result.failure, { kind, retryable });
      assert.ok(result.failure.message.includes(words) && result.error.includes(words), result.error);
      assert.ok(stdout.includes(kind), stdout);
    }
  });
}

test("the summary says that tools were denied", "claude", async (w) => {
  w.worker("claude", `echo x > new; cat '${recording("claude-permission-denied")}'`);
  const { stdout, result } = await w.relay();
  const warning = result.warnings.find((text) => /denied/.test(text) && /Bash/.test(text));
  assert.ok(warning && stdout.includes(warning), stdout);
});

test("the summary says when a write task changed nothing", CLIS, async (w) => {
  const nothing = /changed nothing|nothing (was )?changed|no (files? (was |were )?)?change|changed no /i;
  assert.match((await w.relay()).stdout, nothing);
  assert.deepEqual((await w.relay(["--read-only"])).result.warnings, []);
});

test("exit 0 with no message fails, unless something changed", CLIS, async (w) => {
  for (const script of ["", finish(w.cli, "")]) {
    w.does(script);
    const { code, result } = await w.relay();
    assert.deepEqual([code, result.status, typeof result.error], [1, "failed", "string"]);
  }
  w.does(`echo two >> a.txt; ${finish(w.cli, "")}`);
  assert.equal((await w.relay()).result.status, "completed");
});

test("edits without a good result event are a failure", "claude", async (w) => {
  for (
    const script of [
      "",
      finish("claude", "x", { subtype: "error" }),
      finish("claude", "x", { subtype: "error_new" }),
    ]
  ) {
    w.does(`echo more >> a.txt; ${script}`);
    assertFields((await w.relay()).result, { status: "failed", exitCode: 1 }, script);
  }
});

const retry = (attempt, error = "authentication_failed", status = 401) => ({
  type: "system",
  subtype: "api_retry",
  attempt,
  error,
  error_status: status,
});

test("the second rejected login in a row stops the run", "claude", async (w) => {
  w.does(`${notePid("worker")}; ${print(retry(1), retry(2))}; exec sleep 60`);
  const { result } = await w.relay(["--timeout", "20s"]);
  assert.deepEqual([result.status, result.failure.kind], ["failed", "auth"]);
  await w.assertGone("worker");
});

test("rejected logins that are not in a row do not", "claude", async (w) => {
  const answer = { type: "assistant", message: { content: [{ type: "text", text: "Working." }] } };
  w.succeeds(`${print(retry(1), retry(2, "overloaded", 529), retry(3), answer, retry(1))}; sleep 0.3`);
  assertFields((await w.relay()).result, { status: "completed", failure: null });
});

test("a login that fails inside Codex's sandbox names the sandbox and the fix", CLIS, async (w) => {
  w.worker(w.cli, `cat '${recording(`${w.cli}-auth-failure`)}'; exit 1`);
  const run = await w.relay([], { env: { CODEX_SANDBOX_NETWORK_DISABLED: "1", CODEX_THREAD_ID: SESSION } });
  assert.notEqual(run.code, 0);
  assert.match(run.stdout + run.stderr, /sandbox[^]*install --mcp/);
});

const NOISE = {
  "a banner": "echo 'Update available!'",
  "a stray brace": "echo '{'",

  "an open string": `echo '{"type":"result'`,
  "JSON that is no event": `printf '%s\\n' null 7 '[]' '"x"' '{}' '{"type":7}' '{"type":"item.completed"}'`,
  "bytes that are not UTF-8": "printf '\\377\\376\\000\\n'",
  "deep nesting": `printf '{"type":"result","a":'; head -c 200000 /dev/zero | tr '\\0' '['; echo`,
  "a 50 MB line": `printf '{"type":"user","text":"'; head -c 50000000 /dev/zero | tr '\\0' x; echo '"}'`,
};
for (const [name, noise] of Object.entries(NOISE)) {
  test(`${name} before a good result is ignored`, CLIS, async (w) => {
    w.succeeds(noise);
    assertFields((await w.relay()).result, { status: "completed", finalMessage: "Done." });
  });
}

test("a result nested in another event is not the result", "claude", async (w) => {
  w.does(print({ type: "user", tool_use_result: closing("claude")[0] }));
  assertFields((await w.relay()).result, { status: "failed", finalMessage: "" });
});

test("a long final message is stored whole, even with no last newline", CLIS, async (w) => {
  const text = "語é🙂 ".repeat(600_000) + "end";
  const events = closing(w.cli, text).map((event) => JSON.stringify(event)).join("\n");
  w.does(`cat ${w.write("../stream", events)}`);
  const { result } = await w.relay();
  assert.ok(result.finalMessage === text && w.artifact("final.txt").trim() === text);
});

test("invalid bytes in the final message are replaced, not refused", "claude", async (w) => {
  w.does(`printf '{"type":"result","subtype":"success","result":"a\\377b"}\\n'`);
  assertFields((await w.relay()).result, { status: "completed", finalMessage: "a\ufffdb" });
});

test("chunking, junk and concatenation do not change the result", CLIS, async (w) => {
  const junk = fc.constantFrom("\n", "\r\n", "\n\n", "\nnoise\n", "\n{\n", '\n{"a":"\n', "\n}]\n", "\n語\n");
  // Codex prints one event a line; Claude's may also touch, or follow junk on their line.
  const gap = w.cli === "claude" ? fc.oneof(junk, fc.constantFrom("", " ", "log: ", "} ")) : junk;
  const piece = fc.constantFrom("{", "}", '"', "\\", "\n", "語", "🙂", "\u2028", '{"type":"result"}', "a");
  const property = fc.asyncProperty(
    fc.array(piece, { maxLength: 12 }),
    fc.array(gap, { minLength: 5, maxLength: 5 }),
    fc.array(fc.nat(), { maxLength: 8 }),
    async (pieces, gaps, cuts) => {
      const text = `<${pieces.join("")}>`;
      const events = [opening(w.cli), { type: "unknown", text }, ...closing(w.cli, text)];
      const stream = events.map((event, at) => gaps[at] + JSON.stringify(event)).join("") + gaps[4];
      const bytes = encode(stream);
      const edges = [0, ...cuts.map((cut) => cut % bytes.length).sort((a, b) => a - b), bytes.length];
      const chunks = edges.slice(1).map((end, at) =>
        w.write(`../chunk${at}`, bytes.subarray(edges[at], end))
      );
      w.worker(w.cli, chunks.map((file) => `cat ${file}`).join("; sleep 0.01; "));
      assertFields((await w.relay()).result, {
        status: "completed",
        finalMessage: text,
        [w.cli === "claude" ? "sessionId" : "threadId"]: SESSION,
      });
      assert.equal(w.artifact("events.jsonl"), stream);
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 30, endOnFailure: true });
});
