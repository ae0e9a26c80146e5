import { eastAsianWidth } from "get-east-asian-width";
import { printable } from "./text.ts";

/** A text as one printable line of at most `columns`, where a CJK character takes two. */
export function fit(text: string, columns: number): string {
  let line = "";
  let used = 0;
  let cut: string | undefined;
  for (const char of printable(text.slice(0, 2 * columns + 2)).replace(/[\n\t]/g, " ")) {
    used += char < "\x7f" ? 1 : eastAsianWidth(char.codePointAt(0)!);
    if (used >= columns) cut ??= line;
    if (used > columns) return `${cut}…`;
    line += char;
  }
  return line;
}
