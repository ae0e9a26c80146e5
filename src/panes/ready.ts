import { outputWithInput } from "../process/input_pipe.ts";
import { type Context, definedIn, type Env } from "../system/context.ts";
import { decode, encode, oneLine, quote } from "../system/text.ts";
import { sleep } from "../system/timers.ts";
import { readInput } from "./input.ts";
import { captureScreen, type Screen } from "./screen.ts";
import { LAST_SENT } from "./send.ts";
import { BlockedError } from "./submit.ts";
import { PaneError, tmux } from "./tmux.ts";

const HISTORY_LINES = 50;

/** The times of a wait, in milliseconds. */
export interface WaitOptions {
  timeoutMs: number;
  pollMs: number;
  /** How long to go on looking for a dialog after the match. */
  delayMs: number;
}

/** What has appeared below the last message sent; if that cannot be told, the screen without its history. */
function newOutput({ pane, alternate }: Screen): string {
  const capture = (history: number): string =>
    tmux(["capture-pane", "-p", "-J", "-t", pane, "-S", `-${history}`]);
  const sent = decodeURIComponent(tmux(["display-message", "-p", "-t", pane, `#{${LAST_SENT}}`]).trim());
  const lines = sent && !alternate ? capture(HISTORY_LINES).split("\n") : [];
  const at = lines.findLastIndex((line) => line.trimEnd().endsWith(sent));
  return at < 0 ? capture(0) : lines.slice(at + 1).join("\n");
}

/** A test for a keyword in a pane's new output. It is a basic regular expression, which only grep notifies. */
function showsKeyword(keyword: string, env: Env): (screen: Screen) => Promise<boolean> {
  const grep = new Deno.Command("grep", {
    args: ["-e", keyword],
    env: definedIn(env),
    clearEnv: true,
    stdin: "piped",
    stdout: "null",
    stderr: "piped",
  });
  return async (screen) => {
    const { code, stderr } = await outputWithInput(grep, [encode(newOutput(screen))]);
    if (code < 2) return code === 0;
    throw new PaneError(`invalid keyword ${quote(keyword)} (${oneLine(decode(stderr))}): escape it for grep`);
  };
}

/** Whether the pane became ready in time. Throws if its program exits, or if what looked ready is a dialog. */
export async function waitUntilReady(
  target: string,
  isReady: (screen: Screen) => boolean | Promise<boolean>,
  { timeoutMs, pollMs, delayMs }: WaitOptions,
): Promise<boolean> {
  const end = Date.now() + timeoutMs;
  const lookAtLive = (): Screen => {
    const screen = captureScreen(target);
    if (!screen.dead) return screen;
    const words = tmux(["capture-pane", "-p", "-J", "-t", target, "-S", "-20"]);
    throw new PaneError(
      `the program in pane ${screen.pane} exited before it was ready: ${oneLine(words, 600)}`,
    );
  };
  while (!await isReady(lookAtLive())) {
    if (Date.now() >= end) return false;
    await sleep(Math.min(pollMs, end - Date.now()));
  }
  // Codex shows its input for a moment before it asks for trust.
  for (const settled = Date.now() + delayMs;; await sleep(Math.min(100, settled - Date.now()))) {
    const screen = lookAtLive();
    const input = readInput(screen);
    if (input.state === "dialog") throw new BlockedError(screen.pane, input);
    if (Date.now() >= settled) return true;
  }
}

/** Waits for a keyword in a pane's new output. If it does not come, `blocked` tells of a dialog in its way. */
export async function waitForKeyword(
  target: string,
  keyword: string,
  options: WaitOptions,
  { env }: Context,
): Promise<{ ready: boolean; blocked?: string }> {
  if (await waitUntilReady(target, showsKeyword(keyword, env), options)) return { ready: true };
  const input = readInput(captureScreen(target));
  return {
    ready: false,
    blocked: input.state === "dialog" ? new BlockedError(target, input).message : undefined,
  };
}
