import assert from "node:assert/strict";
import { classify } from "../../src/agents/failures.ts";
import { Scratch } from "../support/scratch.ts";

Deno.test("each CLI's words for a usage limit are a rate limit, whatever the status", () => {
  const texts = [
    "You’ve hit your usage limit. Try again later.",
    "Your API key has reached its spend limit.",
    "Quota exceeded. Check your plan and billing details.",
    "You've hit your 5-hour limit · resets 1:46pm (America/New_York)",
    "You're out of usage credits",
    "Your org is out of usage",
    "Your seat type doesn't include extra usage",
    "Your usage allocation has been disabled by your admin",
    "Credit balance is too low",
    "Free usage exceeded, subscribe to Go",
    "You have exhausted your daily quota on this model.",
    "You hit your weekly limit.",
    "You’ve hit your spending cap.",
    "402 You have no quota",
    "You have exceeded your premium request allowance.",
    "You've hit your free requests limit.",
    "403 You've reached your usage limit for this billing cycle.",
    "Insufficient balance. Your Cline Credits balance is $0.00",
  ];
  assert.deepEqual(texts.filter((text) => classify(text, 403).kind !== "rate_limit"), []);
  assert.equal(classify("write failed: Disk quota exceeded").kind, "worker_error");
});

Deno.test("an exception in an agent's reader is our own fault, not the disk's", async () => {
  await using scratch = new Scratch();
  scratch.worker("codex", `echo '{"type":"thread.started"}'`);
  const source = (path) => JSON.stringify(import.meta.resolve(`../../src/${path}`));
  const script = scratch.write(
    "../faulty.ts",
    `import { codex } from ${source("agents/codex/agent.ts")};
    import { execute, resolve } from ${source("mod.ts")};
    codex.reader = () => ({ namesOf: ({ type }) => [type], always: { "thread.started": (raw) => raw.no.such.field } });
    const context = { cwd: Deno.cwd(), env: Deno.env.toObject() };
    const settings = await resolve({ agent: "codex", access: "full" }, context);
    const { record } = await execute({ ...settings, task: "Fix." }, { door: "run" }, context);
    console.log(record.error.kind);`,
  );
  const config = new URL("../../deno.json", import.meta.url).pathname;
  assert.equal((await scratch.deno(["run", "-A", "-c", config, script])).stdout, "internal\n");
});

for (const line of ["Model gpt-5 has hit a token limit!", "Only 3 reflections allowed, stopping."]) {
  Deno.test(`Aider has not completed after: ${line}`, async () => {
    await using scratch = new Scratch();
    scratch.worker("aider", `printf 'Editing.\\nTokens: 2k sent, 1k received.\\n\\n${line}\\n'`);
    const { code, stdout } = await scratch.run("relay", ["--implementer", "aider"], { stdin: "Fix." });
    assert.deepEqual([code, stdout.includes(`error (worker_error): ${line}`)], [1, true]);
  });
}
