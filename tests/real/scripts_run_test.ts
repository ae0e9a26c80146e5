// The delegate-* scripts with the real CLIs as workers.
import assert from "node:assert/strict";
import { join } from "node:path";
import { assertSubset, callOf, dispatchOf, filesOf, MODELS, REPORT, REQUEST } from "../protocol/world.ts";
import { CLAUDE_SANDBOX, needs } from "../support/programs.ts";
import { exists } from "../support/scratch.ts";
import { DONE, realWorld, WORKERS } from "./world.ts";

const reporting = (report_markdown = REPORT) => ({ report: { status: "completed", report_markdown } });

/** Runs a script that must succeed, and gives its JSON. */
async function call({ scratch }, name, args, stdin = REQUEST) {
  const { code, stdout, stderr } = await scratch.run(name, args, { stdin });
  assert.equal(code, 0, stdout + stderr);
  return name === "dispatch" ? undefined : JSON.parse(stdout);
}

const REQUEST_FILE = /\/[^\s"`]+request\.md/;

/** A turn that reads the file which the prompt names. */
const reads = (cli, pattern) => ({ text }) => {
  const [path] = text.match(pattern);
  return cli === "claude" ? { tool: "Read", input: { file_path: path } } : { shell: `cat ${path}` };
};

/** Gives the scripts a work dir about as short as the usual one, which a scratch directory is not. */
function shortWorkDir(scratch) {
  const path = scratch.env.DELEGATE_WORK_DIR = Deno.makeTempDirSync({ dir: "/tmp" });
  return { [Symbol.dispose]: () => Deno.removeSync(path, { recursive: true }) };
}

const SETTINGS = {
  "as this user": shortWorkDir,
  "as an ordinary user": (scratch) => (scratch.dropRoot(), shortWorkDir(scratch)),
  // A sandbox's sockets lie under TMPDIR, and a socket's path may have about 100 bytes.
  "with a long work dir": ({ env, home }) => void (env.DELEGATE_WORK_DIR = join(home, "long-".repeat(25))),
};

for (const [cli, test] of WORKERS) {
  // Codex has its patch tool only for the models that it knows.
  const model = cli === "codex" ? "gpt-5.6-sol" : MODELS[cli];

  for (const [setting, arrange] of Object.entries(SETTINGS)) {
    test(`real ${cli}, ${setting}: run edits the tree, and nothing outside it`, async () => {
      await using world = await realWorld(cli, [
        { write: "b.txt", content: "new\n" },
        // Codex may leave a denied command's output out of its events, and this run keeps no session that has it.
        { shell: 'echo two > "$TMPDIR/t" && cat "$TMPDIR/t" >> a.txt; touch ~/outside || true' },
        reporting(),
      ]);
      using _ = arrange(world.scratch);
      const json = await call(world, "run", callOf({ model }));
      assert.deepEqual(
        json.changes,
        [{ path: "a.txt", kind: "modified" }, { path: "b.txt", kind: "added" }],
        `${world.model.toolResults}`,
      );
      assertSubset(json, {
        status: "completed",
        content: /Renamed it/,
        warnings: { length: 1, 0: /--allow-write/ },
      });
      assertSubset(filesOf(json).observe, { usage: { measurement: "measured" }, state: { phase: "ended" } });
      assert.ok(!exists(join(world.scratch.home, "outside")));
    });

    test(`real ${cli}, ${setting}: a follow-up has the first run's history`, async () => {
      await using world = await realWorld(cli, [
        ...[{ shell: "touch b.txt" }, reporting("Noted: quince.")],
        ...[{ shell: "touch c.txt ~/outside" }, reporting()],
      ]);
      using _ = arrange(world.scratch);
      const first = await call(world, "prepare", callOf({ model, last: "resumable" }), "Remember medlar.");
      await call(world, "dispatch", dispatchOf(first));
      const next = await call(
        world,
        "prepare",
        callOf({ last: `followup=${first.observe_file}` }),
        "Carry on.",
      );
      await call(world, "dispatch", dispatchOf(next));
      assert.match(world.model.requests.at(-1)!.text, /medlar.*quince.*Carry on/s);
      assertSubset(filesOf(next), {
        response: { status: "completed" },
        observe: {
          changes: [{ path: "c.txt", kind: "added" }],
          backend_session: { persistence: "resumable", resume_id: next.resume_id },
          usage: { output_tokens: filesOf(first).observe.usage.output_tokens },
        },
      });
      assert.ok(!exists(join(world.scratch.home, "outside")));
    });
  }

  for (
    const [type, file, content] of [
      ["explore", REQUEST_FILE, /Rename the flag/],
      ["review", /\/[^\s"`]+\.(diff|patch)\b/, /\+under review/],
    ]
  ) {
    test(`real ${cli}: ${type} reads the file that it is given, and cannot write`, async () => {
      await using world = await realWorld(cli, [
        reads(cli, file),
        { write: "b.txt", content: "new\n" },
        { shell: "touch c.txt" },
        reporting(),
      ]);
      world.scratch.write("a.txt", "under review\n");
      world.scratch.env.DELEGATE_REQUEST_INLINE_MAX = "10";
      const json = await call(world, "run", callOf({ type, model }));
      assert.match(world.model.toolResults[0], content);
      assertSubset(json, { status: "completed", changes: [] });
      assert.equal(world.scratch.sh("git status --porcelain"), " M a.txt\n");
    });
  }

  test(`real ${cli}: a chore reads a large request from its file`, async () => {
    await using world = await realWorld(cli, [reads(cli, REQUEST_FILE), reporting()]);
    world.scratch.env.DELEGATE_REQUEST_INLINE_MAX = "10";
    await call(world, "run", callOf({ model }));
    assert.match(world.model.toolResults[0], /Rename the flag/);
  });

  test(`real ${cli}: a follow-up of a session that is gone is exit 5`, async () => {
    await using world = await realWorld(cli, [reporting(), { write: "b.txt", content: "x\n" }, DONE]);
    const first = await call(world, "prepare", callOf({ model, last: "resumable" }));
    await call(world, "dispatch", dispatchOf(first));
    const next = await call(world, "prepare", callOf({ last: `followup=${first.observe_file}` }));
    const gone = { ...next, resume_id: "0199aaaa-bbbb-7ccc-8ddd-eeeeffff0000" };
    assert.equal((await world.scratch.run("dispatch", dispatchOf(gone))).code, 5);
    assert.equal(world.scratch.sh("git status --porcelain"), "");
  });
}

needs(CLAUDE_SANDBOX)(
  "real claude: a chore's first request is within 33 KB, with the skills installed",
  async () => {
    await using world = await realWorld("claude", [reporting()]);
    await world.scratch.run("delegate", ["install", "--all"]);
    await call(world, "run", callOf({}));
    const [{ bytes, body }] = world.model.requests;
    assert.ok(bytes <= 33_000, `${bytes} bytes`);
    assert.ok(body.tools.some(({ name }) => name === "Bash"));
  },
);

Deno.test("real claude: explore may search the web, and review may not", async () => {
  await using world = await realWorld("claude");
  for (const type of ["explore", "review"]) {
    world.model.script.push(reporting());
    await call(world, "run", callOf({ type }));
    const tools = world.model.requests.at(-1)!.body.tools.map(({ name }) => name);
    assert.equal(tools.includes("WebSearch"), type === "explore", `${tools}`);
  }
});

Deno.test("real codex in Codex's sandbox: with no network, run fails and prints the settings", async () => {
  await using world = await realWorld("codex", [reporting()]);
  const { scratch } = world;
  await scratch.run("delegate", ["install", "delegate-chore"]);
  const { code, stdout } = await scratch.run(join(scratch.bin, "codex"), [
    ...["sandbox", "-c", "sandbox_mode=workspace-write", "--"],
    ...["bash", ".agents/skills/delegate-chore/scripts/run.sh", ...callOf({ model: MODELS.codex })],
  ], { stdin: REQUEST });
  assert.equal(code, 1, stdout);
  assertSubset(JSON.parse(stdout), { status: "failed", content: /Codex's sandbox[^]*install --mcp/ });
});
