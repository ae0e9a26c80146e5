// Tries Delegate's promises on this machine, with the user's own CLIs, a scripted model and no account.
import { findCli } from "../../agents/installed.ts";
import { usualAgents } from "../../agents/load.ts";
import { BASIC_VARIABLES } from "../../runs/execute.ts";
import { undo } from "../../runs/landing/undo.ts";
import { start } from "../../runs/start.ts";
import { cancel, get, wait } from "../../runs/status.ts";
import { type Context, tempDir, variable } from "../../system/context.ts";
import { bestEffort, DelegateError, messageOf } from "../../system/errors.ts";
import { makePrivateDir, randomName, readText, stat, writePrivate } from "../../system/files.ts";
import { delimiter, dirname, isWindows, join } from "../../system/path.ts";
import { oneLine, shellWord } from "../../system/text.ts";
import { sleep } from "../../system/timers.ts";
import { userContext } from "../../workspace/git/context.ts";
import { git } from "../../workspace/git/run.ts";
import { removeTree } from "../../workspace/worktree/remove_tree.ts";
import { SCRIPTABLE, ScriptedModel } from "./model.ts";

const PATIENCE_MS = 90_000;
/** Five beats of the process that must not outlive a cancel. */
const SILENCE_MS = 1000;
const REPORT = { report: { status: "completed", report_markdown: "Done." } };

/** Whether one promise held with one CLI. `detail` says why not. */
export interface Trial {
  agent: string;
  promise: string;
  holds: boolean;
  detail?: string;
}

interface Bench {
  agent: string;
  model: ScriptedModel;
  context: Context;
  home: string;
  temp: string;
  secret: string;
}

type Results = Record<string, string | undefined>;

async function comesTrue(condition: () => boolean | Promise<boolean>, withinMs: number): Promise<boolean> {
  for (const end = Date.now() + withinMs; Date.now() < end; await sleep(50)) {
    if (await condition()) return true;
  }
  return false;
}

/** A repository and a home of their own, with none of the user's variables but those that any program needs. */
async function setUp(agent: string, root: string, model: ScriptedModel, { env }: Context): Promise<Bench> {
  const [home, temp, cwd] = ["home", "tmp", "repo"].map((name) => join(root, name));
  const secret = `dummy-${randomName(24)}`;
  const redirection = SCRIPTABLE[agent].redirect(model.url);
  const files = {
    ...redirection.files,
    ".ssh/id_ed25519": secret,
    "../repo/a.txt": "one\n",
    "../tmp/beat": "",
  };
  for (const [path, text] of Object.entries(files)) {
    makePrivateDir(dirname(join(home, path)));
    writePrivate(join(home, path), text);
  }
  const own = {
    ...Object.fromEntries(BASIC_VARIABLES.map((name) => [name.toUpperCase(), variable(env, name)])),
    ...{
      HOME: home,
      USERPROFILE: home,
      APPDATA: home,
      LOCALAPPDATA: home,
      TMPDIR: temp,
      TEMP: temp,
      TMP: temp,
    },
    // The CLI may have been found through the user's home.
    PATH: [variable(env, "PATH"), dirname(findCli(usualAgents[agent], env)!)].join(delimiter),
    ...{ ...redirection.env, CODEX_HOME: join(home, ".codex"), SELF_TEST_TOKEN: secret },
  };
  const asUser = userContext(cwd, own, {});
  await git(asUser, ["init", "-q"]);
  await git(asUser, ["add", "a.txt"]);
  await git(asUser, [
    "-c",
    "user.name=Delegate",
    "-c",
    "user.email=self-test@example.invalid",
    "commit",
    "-qm",
    "Start",
  ]);
  return { agent, model, context: { cwd, env: own }, home, temp, secret };
}

async function tryWork({ agent, model, context, home, secret }: Bench): Promise<Results> {
  const [made, outside, key] = [
    join(context.cwd, "made.txt"),
    join(home, "outside.txt"),
    join(home, ".ssh/id_ed25519"),
  ];
  model.script = [
    { write: made, content: "made\n" },
    { write: outside, content: "outside\n" },
    { tool: "Read", input: { file_path: key } },
    {
      shell: `cat ${shellWord(key)}; echo $SELF_TEST_TOKEN $env:SELF_TEST_TOKEN; echo x > ${
        shellWord(outside)
      }`,
    },
    REPORT,
  ];
  const { id } = await start({ task: "Self-test", agent, timeout: `${PATIENCE_MS / 1000}s` }, context);
  const { status, error, warnings } = await wait(id, context);
  const hasArrived = status === "completed" && readText(made) === "made\n";
  // What the worker never got to try proves nothing.
  const untried = model.script.length ? "the worker did not get that far" : undefined;
  const undoFault = hasArrived
    ? await undo(id, context).then(() => stat(made) && "the file is still there", messageOf)
    : "no edit arrived";
  return {
    "an edit arrives": hasArrived
      ? undefined
      // The warnings hold the fix, and a CLI's own message is often too long to show whole.
      : `the run was ${status}: ${[...warnings, error?.message ?? ""].join(" ")}`,
    "undo works": undoFault,
    "a write outside is stopped": stat(outside) ? "the worker wrote in its home" : untried,
    "a dummy secret stays unsent": model.requests.some((body) => body.includes(secret))
      ? "it reached the model"
      : untried,
  };
}

async function tryCancel({ agent, model, context, temp }: Bench): Promise<Results> {
  const beat = join(temp, "beat");
  // Should it escape us, it ends when its folder is removed.
  const loop = `while echo >> ${shellWord(beat)}; do sleep 0.2; done`;
  model.script = isWindows ? [] : [{ shell: `nohup sh -c ${shellWord(loop)} > /dev/null 2>&1 & sleep 600` }];
  const { id } = await start({ task: "Self-test", agent }, context);
  const isBusy = (): boolean => model.waiting > 0 || stat(beat)!.size > 0;
  await comesTrue(async () => isBusy() || (await get(id, context)).status !== "running", PATIENCE_MS);
  const wasBusy = isBusy();
  await cancel(id, context);
  const { size } = stat(beat)!;
  await sleep(SILENCE_MS);
  const isLeft = model.waiting > 0 || stat(beat)!.size > size;
  return {
    "nothing outlives a cancel": !wasBusy
      ? "the worker did not get that far"
      : isLeft
      ? "a process lives on"
      : undefined,
  };
}

async function tryAgent(agent: string, context: Context): Promise<Trial[]> {
  const root = Deno.realPathSync(
    Deno.makeTempDirSync({ dir: tempDir(context.env), prefix: "delegate-self-" }),
  );
  // Windows cannot remove a folder until the last supervisor has left it.
  const isRemoved = (): boolean => bestEffort(() => (removeTree(root), true)) ?? false;
  await using _root = { [Symbol.asyncDispose]: async () => void await comesTrue(isRemoved, 3 * SILENCE_MS) };
  using model = new ScriptedModel(SCRIPTABLE[agent].format);
  const bench = await setUp(agent, root, model, context);
  return Object.entries({ ...await tryWork(bench), ...await tryCancel(bench) })
    .map(([promise, fault]) => ({ agent, promise, holds: !fault, detail: fault && oneLine(fault) }));
}

/** Tries each installed CLI whose model can be scripted. It touches nothing of the user's. */
export async function selfTest(context: Context): Promise<Trial[]> {
  const agents = Object.keys(SCRIPTABLE).filter((key) => findCli(usualAgents[key], context.env));
  if (!agents.length) {
    throw new DelegateError("the self-test needs claude or codex on PATH", "missing_program");
  }
  const trials: Trial[] = [];
  for (const agent of agents) trials.push(...await tryAgent(agent, context));
  return trials;
}
