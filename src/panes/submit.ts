import { definedIn, type Env } from "../system/context.ts";
import { catching } from "../system/errors.ts";
import { openLockFile } from "../system/files.ts";
import { join } from "../system/path.ts";
import { decode, encode, oneLine, printable, quote } from "../system/text.ts";
import { sleep } from "../system/timers.ts";
import { beforeCursor, holdsOnly, type Input, readInput } from "./input.ts";
import { captureScreen, type Screen } from "./screen.ts";
import { sessionsRoot } from "./session.ts";
import { loadBuffer, PaneError, tmux, unlessGone } from "./tmux.ts";

const MAX_MESSAGE_BYTES = 1_000_000;
/** A terminal in line mode silently drops the rest of a longer line. */
const MAX_LINE_BYTES = Deno.build.os === "linux" ? 4095 : 1023;
/** Interfaces take an Enter that closely follows other input for a part of the paste. */
const PAUSE_MS = 300;
const ECHO_LIMIT_MS = 10_000;
/** Nobody sends a notice again, so it waits for a prompt that hangs. */
const NOTICE_ECHO_LIMIT_MS = 600_000;
/** How long each Enter is given to show its effect. */
const ENTER_LIMITS_MS = [1500, 3000, 5000];

/** The pane cannot take a message now, and no Enter was pressed. */
export class BlockedError extends PaneError {
  override name = "BlockedError";

  constructor(pane: string, { state, line }: Input) {
    const [what, remedy] = state === "dialog" ? ["a dialog", "answer"] : ["an unsent draft", "send or clear"];
    super(
      `pane ${pane} is blocked by ${what} (${
        quote(oneLine(line, 80))
      }); nothing was typed: ${remedy} it first`,
    );
  }
}

/** How a message is submitted. */
export interface SubmitOptions {
  /** The pane is the user's own: type only into an input known to be empty, and leave their scrolling alone. */
  polite?: boolean;
  /** Called when the text stands in the pane, just before Enter. `echo` is its last line at a prompt. */
  beforeEnter?(echo: string): void;
}

/** A message as it will be pasted. A control character could end the paste, and make keys of the rest. */
export function cleanMessage(text: string): string {
  if (encode(text).length > MAX_MESSAGE_BYTES) {
    throw new PaneError(
      "the message is over the limit of 1,000,000 bytes: save it as a file, and send its path",
    );
  }
  const message = printable(text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n")).trimEnd();
  if (!message) throw new PaneError("the message is empty: give the text to send");
  return message;
}

/** Whether the terminal itself collects lines, as for `cat` or a shell with no line editor. */
function isLineMode({ tty }: Screen, env: Env): boolean {
  const args = [Deno.build.os === "linux" ? "-F" : "-f", tty, "-a"];
  const stty = new Deno.Command("stty", { args, env: definedIn(env), clearEnv: true });
  const output = catching((error) => error instanceof Deno.errors.NotFound, () => stty.outputSync());
  return output !== undefined && /\sicanon\b/.test(decode(output.stdout));
}

/** The first screen that has passed `test` for `holdMs`; undefined if none does in time. */
async function pollScreen(
  pane: string,
  { limitMs, holdMs = 0 }: { limitMs: number; holdMs?: number },
  test: (screen: Screen) => boolean,
): Promise<Screen | undefined> {
  const began = Date.now();
  let since: number | undefined;
  for (; Date.now() < began + limitMs || since; await sleep(Math.min(50, (Date.now() - began) / 8))) {
    const screen = captureScreen(pane);
    since = test(screen) ? since ?? Date.now() : undefined;
    if (since && Date.now() - since >= holdMs) return screen;
  }
}

/** Keeps two senders from mixing their messages in one pane. */
async function lockPane({ tty }: Screen, env: Env): Promise<Deno.FsFile> {
  const file = openLockFile(join(sessionsRoot(env), `.typing${tty.replaceAll("/", "-")}`));
  await file.lock(true);
  return file;
}

/** Unlike `send-keys`, a paste is not swallowed by copy mode, nor copied to synchronized panes. */
function pressEnter(pane: string): void {
  const buffer = `delegate-enter-${Deno.pid}`;
  tmux(["set-buffer", "-b", buffer, "\n"], ["paste-buffer", "-d", "-b", buffer, "-t", pane]);
}

async function paste(pane: string, message: string, polite?: boolean): Promise<void> {
  const buffer = await loadBuffer(message);
  try {
    // In copy mode tmux leaves out the brackets that keep several lines together.
    tmux(...polite ? [] : [["copy-mode", "-q", "-t", pane]], [
      "paste-buffer",
      "-p",
      "-d",
      "-b",
      buffer,
      "-t",
      pane,
    ]);
  } catch (error) {
    unlessGone(() => tmux(["delete-buffer", "-b", buffer]));
    throw error;
  }
}

/** Gives a pane one whole submission, confirmed on its screen, or throws. */
export async function submit(
  target: string,
  text: string,
  { polite, beforeEnter }: SubmitOptions,
  env: Env,
): Promise<void> {
  const message = cleanMessage(text);
  using _held = await lockPane(captureScreen(target), env);
  const isStarting = ({ lines, program }: Screen): boolean =>
    /sh$|^tmux/.test(program) && !lines.join("").trim();
  const start = await pollScreen(target, { limitMs: 2000 }, (screen) => polite || !isStarting(screen)) ??
    captureScreen(target);
  const { pane } = start;
  if (start.dead) throw new PaneError(`the program in pane ${pane} has exited: start a new pane`);
  const input = readInput(start);
  // A dialog may have come between an earlier try's paste and its Enter.
  const isTyped = polite && input.state === "draft" && holdsOnly(start, message);
  if (!isTyped && input.state !== "empty" && (polite || input.state !== "unknown")) {
    throw new BlockedError(pane, input);
  }
  const lineMode = isLineMode(start, env);
  if (lineMode && message.split("\n").some((line) => encode(line).length > MAX_LINE_BYTES)) {
    throw new PaneError(
      `pane ${pane} cuts lines at ${MAX_LINE_BYTES} bytes, so nothing was typed: save the text as a file, and send its path`,
    );
  }
  // At a prompt only the input counts, since a busy agent redraws the rest all the time.
  const view = (screen: Screen): string =>
    input.prompt ? beforeCursor(screen) : [screen.y, ...screen.lines].join("\n");
  const skipsPause = lineMode || !polite && input.prompt === "shell" && /sh$/.test(start.program);

  if (!isTyped) await paste(pane, message, polite);
  let shown = await pollScreen(
    pane,
    {
      limitMs: polite && input.prompt ? NOTICE_ECHO_LIMIT_MS : ECHO_LIMIT_MS,
      holdMs: skipsPause ? 0 : PAUSE_MS,
    },
    (screen) => isTyped || screen.dead || view(screen) !== view(start),
  );
  if (!shown) {
    throw new PaneError(`pane ${pane} did not show the message, so Enter was not pressed: look at the pane`);
  }
  const echo = input.prompt ? shown.lines[shown.y] : "";
  // Enter only broke the line. A shell's silent command looks the same, but has nothing drawn below it.
  const isLineBreak = ({ lines, y, alternate }: Screen): boolean =>
    Boolean(echo) && lines[y - 1] === echo && !lines[y].trim() &&
    (polite ||
      input.prompt === "mark" && alternate === start.alternate && lines.slice(y).join("").trim() !== "");
  for (const limitMs of ENTER_LIMITS_MS) {
    const now = readInput(shown, message);
    const isFirst = limitMs === ENTER_LIMITS_MS[0];
    if (now.state === "dialog") {
      if (polite && isFirst) throw new BlockedError(pane, now);
      throw new PaneError(
        `a dialog opened in pane ${pane}, so the message stands unsent: answer it, then press Enter`,
      );
    }
    if (isFirst) beforeEnter?.(echo);
    pressEnter(pane);
    const unsent = view(shown);
    const isTaken = (screen: Screen): boolean => {
      const { state, prompt } = readInput(screen, message);
      const stands = state === "draft" && prompt === "mark" || isLineBreak(screen);
      return screen.dead || view(screen) !== unsent && (skipsPause || !stands);
    };
    try {
      if (await pollScreen(pane, { limitMs, holdMs: skipsPause ? 0 : 50 }, isTaken)) return;
    } catch (error) {
      // A pane that closes on Enter has taken the message.
      if (error instanceof PaneError) return;
      throw error;
    }
    shown = captureScreen(pane);
  }
  throw new PaneError(`pane ${pane} ignored Enter, so the message stands unsent: look at the pane`);
}
