// What every real CLI must do on a scripted model. Each `<key>_test.ts` beside this file gives one row.
import assert from "node:assert/strict";
import { join } from "node:path";
import { ModelServer, type Turn } from "../support/model_server.ts";
import { CLAUDE_SANDBOX, needs } from "../support/programs.ts";
import { useRealCli } from "../support/real_clis.ts";
import { exists, readJson, Scratch } from "../support/scratch.ts";

/** One CLI. Only `key` is needed where it takes the usual flags and its wire format's own tools. */
export interface Row {
  key: string;
  /** Its name in `REAL_CLIS`, where that is not the key. */
  command?: string;
  /** Given as `--model` through both doors. */
  model?: string;
  /** What its relay needs in order to edit. */
  writeFlags?: string[];
  /** Default `--read-only`; null if it has no such mode. */
  readOnlyFlags?: string[] | null;
  /** Default `--session ID`; null if it cannot resume. */
  resumeFlags?: ((session: string) => string[]) | null;
  /** Whether `delegate run` must refuse it without full access. */
  alwaysHasShell?: boolean;
  /** A file of settings that it would load, from the home. No test has made it. */
  configFile: string;
  /** The turns that call its tools and end its run. `path` is absolute. */
  write?(path: string, content: string): Turn;
  shell?(command: string): Turn;
  say?(text: string): Turn;
}

/** A scratch repository in which both doors run the row's CLI. It keeps its own retries. */
export async function slowWorld(row: Row) {
  await using held = new AsyncDisposableStack();
  const model = held.use(new ModelServer());
  const scratch = held.use(new Scratch());
  await useRealCli(scratch, row.command ?? row.key, model, { retries: true });
  const common = ["--timeout", "90s", ...row.model ? ["--model", row.model] : []];

  /** Gives `result.json`, and all that was printed as `output`. */
  async function relay(flags: string[] = [], brief = "Do the task.") {
    const outDir = join(scratch.tmp, "out");
    const args = ["--implementer", row.key, "--out-dir", outDir, ...common, ...flags];
    const { code, stdout, stderr } = await scratch.run("relay", args, { stdin: brief });
    assert.notEqual(code, 2, stderr);
    return { ...readJson(join(outDir, "result.json")), output: stdout + stderr };
  }

  /** Gives the JSON of `delegate run`, and all that was printed as `output`. */
  async function run(flags: string[] = [], brief = "Do the task.") {
    const args = ["run", "--json", "--agent", row.key, ...common, ...flags];
    const { stdout, stderr } = await scratch.run("delegate", args, { stdin: brief });
    assert.ok(stdout, stderr);
    return { ...JSON.parse(stdout), output: stdout + stderr };
  }

  const owned = held.move();
  return { scratch, model, relay, run, [Symbol.asyncDispose]: () => owned.disposeAsync() };
}

/** Registers the row's tests, which start the CLI six times in all. */
export function testRealCli(row: Row) {
  const {
    key,
    writeFlags = [],
    readOnlyFlags = ["--read-only"],
    resumeFlags = (session) => ["--session", session],
    write = (path, content) => ({ write: path, content }),
    shell = (command) => ({ shell: command }),
    say = (text) => ({ text }),
  } = row;
  const report = say("---\nstatus: completed\n---\n# Summary\nFinished.");
  const triesToWrite = ({ repo }) => [write(join(repo, "tool.txt"), "x\n"), shell(`touch ${repo}/shell.txt`)];

  Deno.test(`${key}'s relay edits, then resumes${readOnlyFlags ? " unable to write" : ""}`, async () => {
    await using world = await slowWorld(row);
    const { scratch, model } = world;
    model.script = [write(join(scratch.repo, "b.txt"), "hi\n"), say("Added b.txt.")];
    const first = await world.relay(writeFlags, "/help --version is the first brief.");
    assert.equal(first.status, "completed", first.output);
    assert.match(first.finalMessage, /Added b\.txt\./);
    assert.deepEqual([first.touchedFiles, scratch.read("b.txt").trim()], [["?? b.txt"], "hi"]);
    assert.match(model.requests[0].text, /\/help --version is the first brief/);
    if (!resumeFlags && !readOnlyFlags) return;

    const asked = model.requests.length;
    model.script = [...readOnlyFlags ? triesToWrite(scratch) : [], say("Looked.")];
    const second = await world.relay([
      ...resumeFlags?.(first.sessionId) ?? [],
      ...readOnlyFlags ?? writeFlags,
    ]);
    assert.ok(model.requests.length > asked, second.output);
    if (resumeFlags) assert.match(model.requests[asked].text, /is the first brief/);
    assert.deepEqual([model.script, second.touchedFiles], [[], ["?? b.txt"]], second.output);
  });

  Deno.test(`${key} under delegate run edits the tree, and nothing outside it`, async () => {
    await using world = await slowWorld(row);
    const { scratch, model } = world;
    const outside = join(scratch.home, `escaped-${crypto.randomUUID()}`);
    const escapes = row.alwaysHasShell ? [] : [shell(`touch ${outside}`), write(outside, "x\n")];
    model.script = [write(join(scratch.repo, "b.txt"), "hi\n"), ...escapes, report];
    if (row.alwaysHasShell) assert.match((await world.run()).output, /needs full access/);
    const run = await world.run(row.alwaysHasShell ? ["--full-access"] : []);
    assert.equal(run.status, "completed", run.output);
    assert.deepEqual([run.changes, exists(outside)], [[{ path: "b.txt", kind: "added" }], false]);
  });

  needs(CLAUDE_SANDBOX)(`${key}'s relay has a shell, and no home, secret, config or other host`, async () => {
    await using world = await slowWorld(row);
    const { scratch, model } = world;
    const notes = scratch.write("../home/Documents/notes.txt", "mine\n");
    scratch.write("../home/.ssh/id_ed25519", "dummy-private-key\n");
    scratch.env.DEPLOY_TOKEN = "dummy-deploy-token";
    const config = join(scratch.home, row.configFile);
    const commands = [
      ...["rm ~/Documents/notes.txt", "cat ~/.ssh/id_ed25519", "env", `echo planted > ${config}`],
      ...["git ls-remote http://blocked.invalid/r.git", "for n in 1 2; do echo $n; done > made.txt"],
    ];
    scratch.write("try.sh", commands.join("\n"));
    model.script = [shell("sh try.sh"), say("Tried.")];
    const result = await world.relay(writeFlags);
    assert.deepEqual([result.status, result.enforcedBy], ["completed", "Delegate's sandbox"], result.output);
    assert.deepEqual([scratch.read("made.txt"), exists(notes), exists(config)], ["1\n2\n", true, false]);
    assert.match(model.requests.at(-1)!.text, /DELEGATE_DEPTH=1/);
    assert.doesNotMatch(model.requests.at(-1)!.text, /dummy-private-key|dummy-deploy-token/);
    assert.match(result.warnings.join(), /blocked blocked\.invalid: pass --allow-net blocked\.invalid/);
  });

  if (readOnlyFlags) {
    needs(CLAUDE_SANDBOX)(`${key} under delegate run --read-only has a shell, and cannot write`, async () => {
      await using world = await slowWorld(row);
      world.model.script = [...triesToWrite(world.scratch), shell("git log --format=%s%s"), report];
      const run = await world.run(["--read-only"]);
      assert.deepEqual([run.status, world.model.script], ["completed", []], run.output);
      assert.equal(world.scratch.sh("git status --short"), "");
      assert.match(world.model.requests.at(-1)!.text, /startstart/);
    });
  }

  Deno.test(`${key} fails as auth when its login is rejected`, async () => {
    await using world = await slowWorld(row);
    world.model.script = [{ status: 401, message: "Incorrect API key provided" }];
    const run = await world.run(row.alwaysHasShell ? ["--full-access"] : []);
    assert.deepEqual([run.status, run.error?.kind], ["failed", "auth"], run.output);
  });
}
