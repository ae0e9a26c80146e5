// `pane run`: starts a CLI's own interface in a new pane, and gives it a task.
import { plainPrompt } from "../agents/shared/common.ts";
import { findCli } from "../agents/installed.ts";
import type { Interactive } from "../agents/profiles.ts";
import type { Agent, Guards, Launch, Settings } from "../agents/types.ts";
import { markerOf } from "../engine/worker/environment.ts";
import { preflight } from "../engine/worker/preflight.ts";
import { type Asker, PROBE_MS } from "../engine/worker/probe.ts";
import { ask } from "../process/ask.ts";
import { platform } from "../process/platform.ts";
import { attempt, messageOf } from "../system/errors.ts";
import { randomName, remove, writePrivate } from "../system/files.ts";
import { resolve } from "../system/path.ts";
import { shellWord } from "../system/text.ts";
import { pushGuardEnv } from "../workspace/git/push_guard.ts";
import { findRepo, gitPathsOf } from "../workspace/git/repo.ts";
import { readInput } from "./input.ts";
import { waitUntilReady } from "./ready.ts";
import { look, type Screen } from "./screen.ts";
import { send } from "./send.ts";
import { fileOf, type Session } from "./session.ts";
import { type Opening, openSession } from "./spawn.ts";
import { cleanMessage } from "./submit.ts";
import { loadBuffer, PaneError, tmux, tmuxProgram } from "./tmux.ts";
import { hookArgv } from "./verdicts.ts";

/** A CLI that can work in a pane. */
export type PaneAgent = Agent & { interactive: Interactive };

const START = { timeoutMs: 60_000, pollMs: 50, delayMs: 200 };
/** Variables that describe the caller's own terminal, shell or agent session. */
const NOT_INHERITED =
  /^(TMUX.*|TERM.*|COLORTERM|NO_COLOR|COLUMNS|LINES|(OLD)?PWD|SHLVL|SHELLOPTS|BASHOPTS|E?UID|PPID|_|DELEGATE_ACCESS|CLAUDECODE|CLAUDE_CODE_(ENTRYPOINT|SESSION_ID)|CODEX_(CI|THREAD_ID|SANDBOX.*))$/;

/** The shell text that becomes the worker, with the caller's environment rather than the tmux server's. */
async function launchScript(
  agent: Agent,
  program: string,
  launch: Launch,
  settings: Settings,
  dir: string,
): Promise<string> {
  const { cwd, access } = settings;
  const inherited = Object.entries({ ...Deno.env.toObject(), ...launch.env })
    .filter((entry): entry is [string, string] => entry[1] !== undefined)
    .filter(([name]) => /^[A-Za-z_]\w*$/.test(name) && !NOT_INHERITED.test(name));
  const repo = await findRepo(cwd);
  const guards: Guards = (others) => ({
    ...(access === "read" && { DELEGATE_ACCESS: "read" }),
    DELEGATE_DEPTH: String((Number(Deno.env.get("DELEGATE_DEPTH")) || 0) + 1),
    ...(repo && pushGuardEnv(repo, dir, others)),
  });
  const env = Object.fromEntries(inherited);
  const overrides = await agent.overrule?.(settings, guards) ?? [];
  const exports = Object.entries({ ...env, ...guards(env) })
    .map(([name, value]) => `export ${name}=${shellWord(value)}\n`);
  return `unset DELEGATE_ACCESS\n${exports.join("")}cd ${shellWord(cwd)} && exec ${
    [program, ...launch.args, ...overrides].map(shellWord).join(" ")
  }\n`;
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

/** Refuses a CLI that could not work in a pane. */
async function checkCli(agent: Agent, path: string, settings: Settings): ReturnType<typeof preflight> {
  using containment = platform.contain(markerOf(randomName(12)));
  const asker: Asker = (path, args) =>
    ask(containment, { path, args, cwd: settings.cwd, env: Deno.env.toObject() }, PROBE_MS, []);
  const found = await preflight({ agent, path, settings, ask: asker, inPane: true });
  if (found.failure) throw new PaneError(found.failure.message);
  return found;
}

/** Starts the CLI beside the main pane, waits until it is ready, and submits the task. */
export async function runInPane(
  agent: PaneAgent,
  asked: Settings,
  task: string,
  opening: Pick<Opening, "main" | "script" | "timeoutMs">,
): Promise<Session & { enforcedBy: string | null; warnings: string[] }> {
  const { interactive } = agent;
  const message = cleanMessage(task);
  const program = findCli(agent);
  if (!program) {
    throw new PaneError(
      `${agent.binary} was not found on PATH: run \`${agent.install}\`, then \`${agent.login}\``,
    );
  }
  const { sandboxFault, warnings } = await checkCli(agent, program, asked);
  const settings = { ...asked, sandboxFault, gitPaths: gitPathsOf(await findRepo(asked.cwd)) };
  let launch!: ReturnType<Interactive["launch"]>;
  let buffer: string | undefined;
  const session = await openSession({
    ...opening,
    agent: agent.key,
    async splitArgs(dir) {
      // Without a hook, the worker itself must be able to report.
      launch = interactive.launch(
        interactive.hook ? settings : { ...settings, scratchDir: dir },
        hookArgv(dir),
      );
      for (const [path, text] of Object.entries(launch.files ?? {})) writePrivate(resolve(dir, path), text);
      const command = await paneCommand(await launchScript(agent, program, launch, settings, dir));
      buffer = command.buffer;
      return command.args;
    },
  }).catch((error) => {
    if (buffer) attempt(() => tmux(["delete-buffer", "-b", buffer!]));
    throw error;
  });
  const { pane, dir } = session;
  const hasStarted = (screen: Screen): boolean =>
    readInput(screen).state === "dialog" || interactive.ready.test(screen.lines.join("\n"));
  try {
    if (!await waitUntilReady(pane, hasStarted, START)) {
      throw new PaneError(
        `${agent.title} was not ready in pane ${pane} after ${START.timeoutMs / 1000}s: look at it`,
      );
    }
    await send(pane, taskMessage(message, dir, interactive));
  } catch (error) {
    if (attempt(() => look(pane).dead) === false) {
      throw new PaneError(
        `${messageOf(error)}. The pane stays open: \`delegate pane send ${pane} TEXT\` gives it the task`,
      );
    }
    attempt(() => tmux(["kill-pane", "-t", pane]));
    remove(dir);
    throw error;
  }
  return { ...session, enforcedBy: launch.enforcedBy, warnings: [...warnings, ...launch.warnings ?? []] };
}
