// The caller is Codex, so the relay itself starts inside Codex's sandbox.
import assert from "node:assert/strict";
import { join } from "node:path";
import { useRealCli } from "../support/real_clis.ts";
import { exists } from "../support/scratch.ts";
import { DONE, realWorld, WORKERS } from "./world.ts";

const NETWORK = "network_access = true";

/** A world whose `relay` runs in the sandbox, with the given lines of `[sandbox_workspace_write]`. */
async function nestedWorld(cli, script) {
  const world = await realWorld(cli, script);
  const { scratch, model } = world;
  if (cli !== "codex") await useRealCli(scratch, "codex", model);
  const workerHome = join(scratch.home, `.${cli}`);
  Deno.mkdirSync(workerHome, { recursive: true });
  const relay = (settings: string[], flags: string[] = []) =>
    world.relay(flags, {
      within: [
        ...[join(scratch.bin, "codex"), "sandbox", "-c", "sandbox_mode=workspace-write"],
        ...settings.flatMap((line) => ["-c", `sandbox_workspace_write.${line}`]),
        "--",
      ],
    });
  return { ...world, relay, writableHome: `writable_roots = [${JSON.stringify(workerHome)}]` };
}

function assertAdvised({ code, stdout, output, result }) {
  assert.notEqual(code, 0, output);
  assert.equal(result.status, "failed", output);
  assert.match(stdout, /Codex's sandbox.*escalated permissions.*install --mcp/);
  assert.doesNotMatch(stdout, /writable_roots/);
}

for (const [cli, test] of WORKERS) {
  test(`real ${cli} in Codex's sandbox: with the settings it edits, runs commands and resumes`, async () => {
    await using world = await nestedWorld(cli, [
      { write: "b.txt", content: "new\n" },
      { shell: "touch c.txt ~/outside.txt" },
      { text: "Noted: quince." },
      { write: "d.txt", content: "more\n" },
      DONE,
    ]);
    // Claude's own sandbox cannot start there as root.
    world.scratch.dropRoot();
    const settings = [NETWORK, world.writableHome];
    const first = await world.relay(settings);
    assert.equal(first.code, 0, first.output);
    assert.deepEqual(
      first.result.changes.map(({ path }) => path),
      ["b.txt", "c.txt"],
      `${world.model.toolResults}`,
    );
    assert.ok(!exists(join(world.scratch.home, "outside.txt")));

    const second = await world.relay(settings, ["--session", first.session]);
    assert.deepEqual(second.result.changes, [{ path: "d.txt", kind: "added" }], second.output);
    assert.match(world.model.requests[3].text, /quince/);
  });

  test(`real ${cli} in Codex's sandbox: with no network the relay fails and names the fix`, async () => {
    await using world = await nestedWorld(cli, [DONE]);
    world.scratch.dropRoot();
    for (const settings of [[], [world.writableHome]]) {
      assertAdvised(await world.relay(settings));
    }
  });
}

Deno.test("real claude in Codex's sandbox: a --read-only worker runs on the network alone, and cannot write", async () => {
  await using world = await nestedWorld("claude", [
    { write: "b.txt", content: "x\n" },
    { shell: "touch c.txt" },
    DONE,
  ]);
  const { code, output, result } = await world.relay([NETWORK], ["--read-only"]);
  assert.equal(code, 0, output);
  assert.equal(world.model.toolResults.length, 2);
  assert.deepEqual(result.changes, []);
});

Deno.test("real codex in Codex's sandbox: --read-only is refused, since nothing could enforce it", async () => {
  await using world = await nestedWorld("codex", [DONE]);
  await assert.rejects(
    world.relay([NETWORK, world.writableHome], ["--read-only"]),
    /refused.*escalated permissions/,
  );
  assert.equal(world.model.requests.length, 0);
});

Deno.test("real codex in Codex's sandbox: with a read-only home the relay fails and names the fix", async () => {
  await using world = await nestedWorld("codex", [DONE]);
  assertAdvised(await world.relay([NETWORK]));
});
