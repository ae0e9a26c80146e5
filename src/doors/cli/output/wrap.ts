import { breakLines } from "../../../system/layout.ts";
import { terminalWidth } from "../../../system/terminal.ts";

/** On a terminal, breaks long lines between words. A pipe gets the text as it is, and so do indented lines. */
export function wrapped(text: string): string {
  if (!Deno.stdout.isTerminal()) return text;
  const width = terminalWidth();
  return text.split("\n").flatMap((line) => /^\S/.test(line) ? breakLines(line, width) : line).join("\n");
}
