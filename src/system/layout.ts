import { printable } from "./text.ts";

const COLUMNS = 80;

/** Text after `lead`, wrapped for an 80-column terminal under its own first word. A long word stays whole. */
export function hanging(lead: string, text: string): string {
  const pieces = new RegExp(`\\S.{0,${Math.max(20, COLUMNS - lead.length - 1)}}(?=\\s|$)|\\S+`, "g");
  return `${lead}${(printable(text).match(pieces) ?? []).join(`\n${" ".repeat(lead.length)}`)}\n`;
}

/** Rows of a label and a text, with the texts aligned. */
export function labelled(rows: [label: string, text: string][], indent: string = ""): string {
  const width = Math.max(...rows.map(([label]) => label.length)) + 2;
  return rows.map(([label, text]) => hanging(indent + label.padEnd(width), text)).join("");
}
