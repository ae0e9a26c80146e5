// A scratch repository in which `relay` runs a real CLI against a scripted model.
import { join } from "node:path";
import { ModelServer, type Turn } from "../support/model_server.ts";
import { CLAUDE_SANDBOX, needs } from "../support/programs.ts";
import { useRealCli } from "../support/real_clis.ts";
import { executables, readJson, Scratch } from "../support/scratch.ts";

/** Each CLI, with a `Deno.test` that knows what its sandbox needs. */
export const WORKERS = [["claude", needs(CLAUDE_SANDBOX)], ["codex", needs([])]] as const;

export const DONE = { text: "Done." };

export const REPORTED = { report: { status: "completed", report_markdown: "# Summary\nDone." } };

/** The CLI keeps its own retries, so that only the relay can make a failure quick. */
export async function realWorld(cli: string, script: Turn[] = [], version?: string) {
  await using held = new AsyncDisposableStack();
  const model = held.use(new ModelServer(script));
  const scratch = held.use(new Scratch());
  await useRealCli(scratch, cli, model, { retries: true, version });
  const outDir = join(scratch.tmp, "out");

  /** Runs the relay, behind the command `within` if given. A run that would hang ends as a timeout. */
  async function relay(flags: string[] = [], { brief = "Do the task.", within = [] as string[] } = {}) {
    const [program, ...args] = [
      ...[...within, join(executables, "relay")],
      ...["--implementer", cli, "--out-dir", outDir, "--timeout", "45s", ...flags],
    ];
    const done = await scratch.run(program, args, { stdin: brief });
    const output = done.stdout + done.stderr;
    if (done.code === 2) throw new Error(`the relay refused to run: ${output}`);
    const result = readJson(join(outDir, "result.json"));
    return { ...done, output, result, session: result.sessionId ?? result.threadId };
  }

  /** Runs a `delegate` command, and gives its JSON with the exit `code`. */
  async function delegate(args: string[], { within = [] as string[], env = {} } = {}) {
    const [program, ...rest] = [
      ...within,
      join(executables, "delegate"),
      args[0],
      "--json",
      ...args.slice(1),
    ];
    const { code, stdout } = await scratch.run(program, rest, { env });
    return { ...JSON.parse(stdout), code };
  }

  const owned = held.move();
  return { scratch, model, relay, delegate, [Symbol.asyncDispose]: () => owned.disposeAsync() };
}

/** Claude Code on the world's model, and Codex on one of its own. */
export async function bothWorld() {
  const world = await realWorld("claude");
  const other = new ModelServer();
  await useRealCli(world.scratch, "codex", other);
  return {
    ...world,
    other,
    [Symbol.asyncDispose]: () => other[Symbol.asyncDispose]().then(world[Symbol.asyncDispose]),
  };
}
