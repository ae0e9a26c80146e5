// Starts a CLI's own interface in a new pane, and gives it a task.
import { findAgent } from "../agents/load.ts";
import { plainPrompt } from "../agents/shared/args.ts";
import { checkSupport } from "../agents/support.ts";
import type { Agent, Guards, Interactive, Launch, Program, Settings } from "../agents/types.ts";
import { workerSettings } from "../engine/settings.ts";
import { guardVariables, markerOf } from "../engine/worker/environment.ts";
import { preflight } from "../engine/worker/preflight.ts";
import { type Asker, PROBE_MS } from "../engine/worker/probe.ts";
import { ask } from "../process/ask.ts";
import { platform } from "../process/platform.ts";
import type { ResolvedRequest } from "../store/request.ts";
import { type Context, definedIn, type Env } from "../system/context.ts";
import { messageOf } from "../system/errors.ts";
import { randomName, remove, writePrivate } from "../system/files.ts";
import { resolve } from "../system/path.ts";
import { shellWord } from "../system/text.ts";
import { repoOf } from "../workspace/git/repo.ts";
import { readInput } from "./input.ts";
import { hookArgv } from "./monitor.ts";
import { panePolicy } from "./policy.ts";
import { waitUntilReady } from "./ready.ts";
import { captureScreen, type Screen } from "./screen.ts";
import { sendToPane } from "./send.ts";
import { fileOf, type Session } from "./session.ts";
import { openSession, type SessionOptions } from "./spawn.ts";
import { cleanMessage } from "./submit.ts";
import { loadBuffer, PaneError, tmux, tmuxProgram, unlessGone } from "./tmux.ts";

/** Where a worker's pane opens, and how long its task may take. */
export type PaneOptions = Pick<SessionOptions, "main" | "script" | "timeoutMs">;

/** A worker that has been given its task. */
export interface PaneRun extends Session {
  enforcedBy: string | null;
  warnings: string[];
}

const START = { timeoutMs: 60_000, pollMs: 50, delayMs: 200 };
/** Variables that describe the caller's own terminal, shell or agent session. */
const NOT_INHERITED =
  /^(TMUX.*|TERM.*|COLORTERM|NO_COLOR|COLUMNS|LINES|(OLD)?PWD|SHLVL|SHELLOPTS|BASHOPTS|E?UID|PPID|_|DELEGATE_ACCESS|CLAUDECODE|CLAUDE_CODE_(ENTRYPOINT|SESSION_ID)|CODEX_(CI|THREAD_ID|SANDBOX.*))$/;

/** The shell text that becomes the worker, with the caller's environment rather than the tmux server's. */
function launchScript(program: Program, launch: Launch, { cwd, env }: Settings, guards: Guards): string {
  const inherited = Object.fromEntries(
    Object.entries(definedIn({ ...env, ...program.env, ...launch.env }))
      .filter(([name]) => /^[A-Za-z_]\w*$/.test(name) && !NOT_INHERITED.test(name)),
  );
  const exports = Object.entries({ ...inherited, ...guards(inherited) })
    .map(([name, value]) => `export ${name}=${shellWord(value)}\n`);
  const command = [program.path, ...program.args ?? [], ...launch.args].map(shellWord).join(" ");
  return `unset DELEGATE_ACCESS\n${exports.join("")}cd ${shellWord(cwd)} && exec ${command}\n`;
}

/** The arguments for a pane that runs `script`. It travels in a buffer, so no credential is in a file or argv. */
async function paneCommand(script: string): Promise<{ buffer: string; args: string[] }> {
  const buffer = await loadBuffer(script);
  // A pane that stays after its program has exited can say why it did.
  const fetch =
    'set-option -p -t "$TMUX_PANE" remain-on-exit on \\; save-buffer -b "$1" - \\; delete-buffer -b "$1"';
  return { buffer, args: ["/bin/sh", "-c", `eval "$("$0" -u ${fetch})"`, tmuxProgram(), buffer] };
}

function taskMessage(task: string, dir: string, { hook }: Interactive): string {
  // As the first character these would run a command of the CLI's own, or an unsandboxed shell.
  const text = plainPrompt(task, /^\s*[/!#$?&]/);
  if (hook) return text;
  const [output, done] = [fileOf(dir, "output.md"), fileOf(dir, "done")];
  return `${text}\n\nWhen you have finished, write your report to ${output}, and then create the file ${done}`;
}

/** Finds the CLI, and refuses one that could not work in a pane. */
async function checkCli(agent: Agent, settings: Settings): ReturnType<typeof preflight> {
  using containment = platform.contain(markerOf(randomName(12)));
  const asker: Asker = (program, args, limitMs = PROBE_MS) => {
    const env = definedIn({ ...settings.env, ...program.env });
    const spec = { path: program.path, args: [...program.args ?? [], ...args], cwd: settings.cwd, env };
    return ask(containment, spec, limitMs, []);
  };
  const found = await preflight({ agent, settings, ask: asker, inPane: true });
  if (found.failure) throw new PaneError(found.failure.message);
  return found;
}

/** Waits until the CLI is ready, and submits the task. A pane whose program has ended is removed. */
async function giveTask({ pane, dir }: Session, agent: Agent, task: string, context: Context): Promise<void> {
  const interactive = agent.interactive!;
  const hasStarted = (screen: Screen): boolean =>
    readInput(screen).state === "dialog" || interactive.ready.test(screen.lines.join("\n"));
  try {
    if (!await waitUntilReady(pane, hasStarted, START)) {
      throw new PaneError(
        `${agent.title} was not ready in pane ${pane} after ${START.timeoutMs / 1000}s: look at it`,
      );
    }
    await sendToPane(pane, taskMessage(task, dir, interactive), context);
  } catch (error) {
    if (unlessGone(() => captureScreen(pane).dead) === false) {
      throw new PaneError(
        `${messageOf(error)}. The pane stays open: \`delegate pane send ${pane} TEXT\` gives it the task`,
      );
    }
    unlessGone(() => tmux(["kill-pane", "-t", pane]));
    remove(dir);
    throw error;
  }
}

/** Starts an agent that has an interface beside the main pane, and gives it the task. */
export async function launchInPane(
  agent: Agent,
  asked: Settings & { brief: string },
  options: PaneOptions,
  context: Context,
): Promise<PaneRun> {
  const interactive = agent.interactive!;
  const task = cleanMessage(asked.brief);
  const { program, sandboxFault } = await checkCli(agent, asked);
  const repo = await repoOf(asked);
  let launch!: Launch;
  let buffer: string | undefined;
  const session = await openSession({
    ...options,
    agent: agent.key,
    async splitArgs(dir) {
      const settings = { ...asked, sandboxFault, policy: await panePolicy(agent, asked, repo, dir) };
      const guards: Guards = (others) =>
        guardVariables({ env: asked.env, access: asked.access, repo, dir }, others);
      // Without a hook, the worker itself must be able to report.
      launch = await interactive.launch(
        interactive.hook ? settings : { ...settings, scratchDir: dir },
        { hook: hookArgv(dir), guards, dir },
      );
      for (const [path, text] of Object.entries(launch.files ?? {})) writePrivate(resolve(dir, path), text);
      const command = await paneCommand(launchScript(program!, launch, settings, guards));
      buffer = command.buffer;
      return command.args;
    },
  }, context).catch((error) => {
    if (buffer) unlessGone(() => tmux(["delete-buffer", "-b", buffer!]));
    throw error;
  });
  await giveTask(session, agent, task, context);
  return { ...session, enforcedBy: launch.enforcedBy, warnings: launch.warnings ?? [] };
}

/** The pane that the caller runs in. */
export function callerPane(env: Env): string {
  tmuxProgram();
  if (env.TMUX_PANE) return env.TMUX_PANE;
  throw new PaneError("TMUX_PANE is not set, so your own pane is unknown: run this in a tmux pane");
}

/** Runs a request, which was resolved as `interactive`, in a pane. Returns once the worker has its task. */
export async function runInPane(
  request: ResolvedRequest,
  options: PaneOptions,
  context: Context,
): Promise<PaneRun> {
  const agent = await findAgent(request.worker.agent, "agent for a pane");
  const settings = { ...workerSettings(request, context), brief: request.task };
  checkSupport(agent, settings);
  return await launchInPane(agent, settings, options, context);
}
