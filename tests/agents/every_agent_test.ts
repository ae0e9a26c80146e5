// Every agent of the table, through each of its doors. To run one: --filter "agent KEY,"
import assert from "node:assert/strict";
import { join } from "node:path";
import { flagFor } from "../../src/doors/relay/profile.ts";
import { relayProfiles } from "../../src/doors/relay/profiles/table.ts";
import { assertFields } from "../relay/world.ts";
import { exists, readText } from "../support/scratch.ts";
import { BRIEF, entrances, subjects, World } from "./world.ts";

function assertBriefArrivedAsText({ called: { argv, stdin }, agent, repo }) {
  const at = argv.findIndex((arg) => arg.includes(BRIEF));
  const files = argv.flatMap((arg) => /\/.*/.exec(arg) ?? []).filter((path) =>
    exists(path) && Deno.statSync(path).isFile
  );
  assert.ok(
    at >= 0 || [stdin, ...files.map(readText)].some((text) => text.includes(BRIEF)),
    "no brief arrived",
  );
  assert.ok(
    at < 0 || agent.capabilities.briefInArgument,
    "the brief is in an argument, with no limit on its size",
  );
  assert.ok(!argv[at]?.startsWith(BRIEF) || argv.slice(0, at).includes("--"), "the brief reads as an option");
  assert.equal(exists(join(repo, "injected")), false);
}

async function resumeByRelay(world: World) {
  const { agent, given: { resume } } = world;
  const relay = relayProfiles[agent.key];
  assert.equal(Boolean(resume), Boolean(flagFor(relay, "session") ?? flagFor(relay, "resumeLast")));
  if (!resume) return world.assertRefused(await world.send(["--resume-last"]), /unknown option/);
  // With no run on record, `--resume-last` is left to the CLI.
  Deno.removeSync(join(world.home, ".local/state/delegate"), { recursive: true });
  const { code, said } = await world.send(resume.flags);
  assert.equal(code, 0, said);
  world.assertStartedWith(resume);
}

async function followUp(world: World) {
  const { agent, given: { sessionId } } = world;
  const run = await world.delegate("followup", "last", ...world.writing);
  if (!sessionId || !agent.capabilities.session) return world.assertRefused(run, /session/);
  assert.deepEqual([run.code, run.result.sessionId], [0, sessionId], run.said);
  assert.ok(world.called!.argv.some((arg) => arg === sessionId || arg.endsWith(`=${sessionId}`)));
}

const scenarios: Record<string, (world: World) => Promise<void>> = {
  async "a missing binary is named, with the way to install it"(world) {
    const { code, result, error, said } = await world.send();
    assert.equal(error?.kind, "cli_missing", said);
    assert.ok(error.message.includes(world.agent.install));
    if (world.door === "run") assert.deepEqual([code, result.status], [1, "failed"]);
    else assert.match(`${code} ${result.status}`, /^127 \w+_unavailable$/);
  },

  async "a good run gives its message and its own changes, and cannot push"(world) {
    const { agent, given, door } = world;
    world.sh("git init -q --bare ../remote; git remote add origin ../remote; echo dirt > dirt.txt");
    world.succeeds('echo two >> a.txt; echo new > b.txt; git push origin main 2> "$SCRATCH/push"');
    if (world.writing.length) world.assertRefused(await world.send([]), /--full-access/);
    const { code, result, said } = await world.send();
    assert.deepEqual([code, result?.status], [0, "completed"], said);
    assert.equal(
      door === "run" ? readText(join(result.dir, "report.md")).trim() : result.finalMessage,
      given.message,
    );
    assert.equal(
      result.sessionId ?? result.threadId ?? result.conversationId ?? undefined,
      given.sessionId ?? undefined,
    );
    assert.deepEqual(result.changes, [{ path: "a.txt", kind: "modified" }, { path: "b.txt", kind: "added" }]);
    if (door === "relay") assertFields(result, given.fields ?? {});
    else {
      assertFields(result.usage, given.usage ?? {});
      assert.ok(
        result.enforcedBy || agent.capabilities.alwaysHasShell,
        "nothing confines a worker that was not given full access",
      );
    }
    assertBriefArrivedAsText(world);
    assert.match(readText(join(world.root, "push")), /workers-may-not-push/);
    assert.equal(world.sh("git -C ../remote for-each-ref"), "");
  },

  "a session is resumed, or that is refused"(world) {
    world.succeeds();
    return world.door === "relay" ? resumeByRelay(world) : followUp(world);
  },

  async "a failure is classified"(world) {
    const { exit, kind } = world.given.failure;
    world.fails();
    const { code, result, error, said } = await world.send();
    assert.deepEqual([result?.status, error?.kind], ["failed", kind], said);
    // A worker that is stopped early for a certain failure may not get to exit by itself.
    assert.ok(code === 1 || world.door === "relay" && code === exit, `exit code ${code}`);
  },

  async "a read-only run is held to reading and watched, or is refused"(world) {
    const { agent, given: { readOnly }, door } = world;
    world.succeeds();
    assert.equal(Boolean(readOnly), agent.capabilities.readOnly !== null);
    if (!readOnly) return world.assertRefused(await world.send(["--read-only"]), /read-only/);
    const flags = door === "run" ? ["--read-only"] : readOnly.flags;
    const quiet = await world.send(flags);
    assert.equal(quiet.code, 0, quiet.said);
    assert.deepEqual(quiet.result.changes, []);
    assert.doesNotMatch(quiet.result.warnings.join(), /repository changed|wrote in its view/);
    const isEnclosed = quiet.result.enforcedBy === "Delegate's sandbox";
    world.assertStartedWith(isEnclosed && readOnly.enclosed || door === "run" && readOnly.run || readOnly);

    world.succeeds("echo more >> dirt.txt");
    const { code, result, error } = await world.send(flags);
    if (isEnclosed) {
      return assert.deepEqual([code, result.changes, world.read("dirt.txt")], [0, [], "dirt\n"]);
    }
    assert.deepEqual(result.changes.map(({ path }) => path), ["dirt.txt"]);
    if (door === "relay") {
      assert.deepEqual([quiet.result.readOnlyViolation, result.readOnlyViolation], [false, true]);
    }
    if (door === "run" && !result.enforcedBy) {
      assert.deepEqual([code, error.kind], [1, "read_only_violation"]);
    } else assert.match(`${code} ${result.warnings}`, /^0 .*(repository changed|wrote in its view)/s);
  },
};

for (const { key } of subjects.filter(({ given }) => !given)) {
  Deno.test(`agent ${key}, has a case`, () => assert.fail(`write tests/agents/cases/${key}.ts`));
}

// The scenarios share a world, in this order: a new repository for each would double the time.
for (const entrance of entrances) {
  Deno.test(`agent ${entrance.key}, by ${entrance.door}`, async (t) => {
    await using world = new World(entrance);
    for (const [name, scenario] of Object.entries(scenarios)) {
      await t.step(name, () => scenario(world));
    }
  });
}
