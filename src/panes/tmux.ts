// Calls to tmux. They use this process's own environment, since it names the server that we run under.
import { outputWithInput } from "../process/input_pipe.ts";
import { isInCodexSandbox } from "../system/codex_sandbox.ts";
import { catching, DelegateError } from "../system/errors.ts";
import { randomName } from "../system/files.ts";
import { findProgram } from "../system/programs.ts";
import { decode, encode, oneLine } from "../system/text.ts";

/** Tmux, or the program in a pane, did not do what was asked. */
export class PaneError extends DelegateError {
  override name = "PaneError";

  constructor(message: string) {
    super(message, "unavailable");
  }
}

/** The result of `action`, or undefined if tmux refuses it, as it does once a pane or its server has gone. */
export function unlessGone<T>(action: () => T): T | undefined {
  return catching((error) => error instanceof PaneError, action);
}

/** The tmux program, once it is known that we run under its server. */
export function tmuxProgram(): string {
  if (!Deno.env.get("TMUX")) {
    throw new PaneError(
      "not inside tmux (TMUX is not set): start tmux and run your agent in it, or use `delegate run`, which needs none",
    );
  }
  const program = findProgram("tmux", Deno.env.toObject());
  if (!program) throw new PaneError("tmux was not found on PATH: install it, or use `delegate run`");
  return program;
}

function explain(stderr: string): string {
  const reason = `tmux: ${oneLine(stderr)}`;
  if (/^(can't find|no such) /.test(stderr)) return `${reason}; \`tmux list-panes -a\` shows the panes`;
  if (/no space/.test(stderr)) return `${reason}; close a pane, or enlarge the window`;
  if (!/error connecting|no server|couldn't create/.test(stderr)) return reason;
  if (isInCodexSandbox(Deno.env.toObject())) {
    return `Codex's sandbox cannot reach the tmux server (${reason}): run this command with escalated permissions`;
  }
  return /not permitted|denied/.test(stderr)
    ? `a sandbox or the socket's mode keeps us from the tmux server (${reason}): run this command outside the sandbox`
    : `the server that TMUX names is gone or hidden by a sandbox (${reason}): run this in a live tmux pane`;
}

function command(commands: string[][], stdin: "null" | "piped"): Deno.Command {
  // tmux takes an argument's final semicolon for the end of the command.
  const args = commands.flatMap((words) => [";", ...words.map((word) => word.replace(/;$/, "\\;"))]).slice(1);
  return new Deno.Command(tmuxProgram(), { args: ["-u", ...args], stdin, stdout: "piped", stderr: "piped" });
}

function outputOf({ success, stdout, stderr }: Deno.CommandOutput): string {
  if (!success) throw new PaneError(explain(decode(stderr)));
  return decode(stdout);
}

/** Runs tmux commands in one call, and returns what they print. */
export function tmux(...commands: string[][]): string {
  return outputOf(command(commands, "null").outputSync());
}

/** Puts text in a new buffer through a pipe, which has no size limit and shows in no process list. */
export async function loadBuffer(text: string): Promise<string> {
  const name = `delegate-${randomName(10)}`;
  outputOf(await outputWithInput(command([["load-buffer", "-b", name, "-"]], "piped"), [encode(text)]));
  return name;
}

/** Text for an argument in which tmux would expand `#{…}` and run `#(…)`. */
export function literal(text: string): string {
  return text.replaceAll("#", "##");
}
