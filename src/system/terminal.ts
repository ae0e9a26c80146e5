import { attempt } from "./errors.ts";

const COLOURS = { bold: 1, red: 31, green: 32, yellow: 33, cyan: 36 };

/** Whether a stream is a terminal that can redraw a line. */
export function isLiveTerminal(stream: typeof Deno.stdout): boolean {
  return stream.isTerminal() && Deno.env.get("TERM") !== "dumb";
}

/** A text in colour, if stdout is a terminal and NO_COLOR is not set. */
export function paint(colour: keyof typeof COLOURS, text: string): string {
  return isLiveTerminal(Deno.stdout) && !Deno.noColor ? `\x1b[${COLOURS[colour]}m${text}\x1b[0m` : text;
}

/** The terminal's columns. */
export function terminalWidth(): number {
  return attempt(() => Deno.consoleSize().columns) || 80;
}
