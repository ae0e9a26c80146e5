import { terminalWidth } from "../../system/terminal.ts";

/** On a terminal, breaks long lines between words. A pipe gets the text as it is, and so do indented lines. */
export function wrapped(text: string): string {
  if (!Deno.stdout.isTerminal()) return text;
  const width = Math.max(20, terminalWidth());
  const pieces = new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S+`, "g");
  return text.split("\n")
    .map((line) => line.length > width && /^\S/.test(line) ? line.match(pieces)!.join("\n") : line).join(
      "\n",
    );
}
