import assert from "node:assert/strict";
import { CLAUDE_SANDBOX, needs } from "../support/programs.ts";
import { readText } from "../support/scratch.ts";
import { DONE, realWorld, WORKERS } from "./world.ts";

for (const [cli, test] of WORKERS) {
  test(`real ${cli}: a run edits files, and the result names exactly those`, async () => {
    await using world = await realWorld(cli, [
      { write: "b.txt", content: "new\n" },
      { shell: "echo two >> a.txt" },
      { text: "Added b.txt." },
    ]);
    world.scratch.write("earlier.txt", "the caller's own\n");
    const { code, output, result } = await world.relay([], { brief: "Add the file, s'il vous plaît." });
    assert.equal(code, 0, output);
    assert.equal(result.status, "completed");
    assert.equal(result.finalMessage, "Added b.txt.");
    assert.deepEqual(result.changes, [{ path: "a.txt", kind: "modified" }, { path: "b.txt", kind: "added" }]);
    assert.equal(world.scratch.read("a.txt") + world.scratch.read("b.txt"), "one\ntwo\nnew\n");
    assert.match(readText(result.patchPath), /^\+two$/m);
    assert.match(world.model.requests[0].text, /s'il vous plaît/);
  });

  test(`real ${cli}: --session resumes with its history, and may still write`, async () => {
    await using world = await realWorld(cli, [
      { write: "b.txt", content: "1\n" },
      { text: "Noted: quince." },
    ]);
    const first = await world.relay([], { brief: "Remember the word medlar." });
    world.model.script.push({ write: "c.txt", content: "2\n" }, { shell: "touch d.txt" }, DONE);
    const second = await world.relay(["--session", first.session], { brief: "Carry on." });
    assert.equal(second.code, 0, second.output);
    assert.equal(second.session, first.session);
    assert.match(world.model.requests[2].text, /medlar.*quince.*Carry on/s);
    assert.deepEqual(second.result.changes, [
      { path: "c.txt", kind: "added" },
      { path: "d.txt", kind: "added" },
    ]);
  });

  for (const id of ["0199aaaa-bbbb-7ccc-8ddd-eeeeffff0000", "no-such-session"]) {
    test(`real ${cli}: the unknown session ${id} fails, and changes nothing`, async () => {
      await using world = await realWorld(cli, [{ write: "b.txt", content: "new\n" }, DONE]);
      const { code, output, result } = await world.relay(["--session", id]);
      assert.notEqual(code, 0, output);
      assert.equal(result.status, "failed");
      assert.equal(result.failure.kind, "session_not_found", output);
      assert.equal(world.scratch.sh("git status --porcelain"), "");
    });
  }

  test(`real ${cli}: a rejected login fails before the CLI's retries run out, naming the cause`, async () => {
    await using world = await realWorld(cli, [{ status: 401, message: "invalid API key" }]);
    const { code, stdout, output, result } = await world.relay();
    assert.notEqual(code, 0, output);
    assert.equal(result.status, "failed");
    assert.equal(result.failure.kind, "auth", output);
    assert.match(stdout, /401[^]*(login|MOCK_API_KEY)/);
    // Claude would send eleven requests over three minutes; Codex stops at six, within seconds.
    assert.ok(world.model.requests.length <= 6, `${world.model.requests.length} requests`);
  });

  test(`real ${cli}: an unknown model is named as the cause`, async () => {
    await using world = await realWorld(cli, [{ status: 404, message: "The model `nope` does not exist" }]);
    const { output, result } = await world.relay(["--model", "nope"]);
    assert.equal(result.failure?.kind, "model_not_found", output);
    assert.equal(world.model.requests[0].body.model, "nope");
  });
}

needs(CLAUDE_SANDBOX)(
  "real claude: --max-turns stops the run, and its edits so far are reported",
  async () => {
    const files = ["1.txt", "2.txt", "3.txt", "4.txt"];
    await using world = await realWorld("claude", [
      ...files.map((write) => ({ write, content: "x\n" })),
      DONE,
    ]);
    const { code, output, result } = await world.relay(["--max-turns", "2"]);
    assert.equal(code, 1, output);
    assert.equal(result.failure.kind, "max_turns");
    assert.equal(result.resultSubtype, "error_max_turns");
    assert.deepEqual(result.changes.map(({ path }) => path), ["1.txt", "2.txt"]);
  },
);

Deno.test("real claude: with no login, the relay says how to log in", async () => {
  await using world = await realWorld("claude");
  delete world.scratch.env.ANTHROPIC_API_KEY;
  const { stdout, output, result } = await world.relay(["--read-only"]);
  assert.equal(result.failure?.kind, "auth", output);
  assert.match(stdout, /claude auth login/);
});
