import { breakLines } from "../../../system/layout.ts";
import { printError } from "../../../system/stdio.ts";
import { terminalSize } from "../../../system/terminal.ts";
import { oneLine } from "../../../system/text.ts";

/** Prints a warning on stderr, as one line. */
export function warn(message: string): void {
  printError(`warning: ${oneLine(message, 2000)}\n`);
}

/** On a terminal, breaks long lines between words. A pipe gets the text as it is, and so do indented lines. */
export function wrapped(text: string): string {
  if (!Deno.stdout.isTerminal()) return text;
  const width = terminalSize().columns;
  return text.split("\n").flatMap((line) => /^\S/.test(line) ? breakLines(line, width) : line).join("\n");
}
