const COLOURS = { bold: 1, red: 31, green: 32, yellow: 33, cyan: 36 };

/** Whether a stream is a terminal that can redraw a line. */
export function isLiveTerminal(stream: typeof Deno.stdout): boolean {
  return stream.isTerminal() && Deno.env.get("TERM") !== "dumb";
}

/** A text in colour, if stdout is a terminal and NO_COLOR is not set. */
export function paint(colour: keyof typeof COLOURS, text: string): string {
  return isLiveTerminal(Deno.stdout) && !Deno.noColor ? `\x1b[${COLOURS[colour]}m${text}\x1b[0m` : text;
}

/** The terminal's size, or the usual one where it has none. */
export function terminalSize(): { columns: number; rows: number } {
  const size = [Deno.stdout, Deno.stderr].some((stream) => stream.isTerminal())
    ? Deno.consoleSize()
    : undefined;
  return { columns: size?.columns || 80, rows: size?.rows || 24 };
}
