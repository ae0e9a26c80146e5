import { printable } from "./text.ts";

const COLUMNS = 80;

/** Text as lines of at most `width`, broken between words. A longer word stays whole. */
export function breakLines(text: string, width: number): string[] {
  return text.match(new RegExp(`\\S.{0,${Math.max(20, width - 1)}}(?=\\s|$)|\\S+`, "g")) ?? [];
}

/** Text after `lead`, wrapped for an 80-column terminal under its own first word. */
export function hanging(lead: string, text: string): string {
  return `${lead}${
    breakLines(printable(text), COLUMNS - lead.length).join(`\n${" ".repeat(lead.length)}`)
  }\n`;
}

/** Rows of a label and a text, with the texts aligned. */
export function labelled(rows: [label: string, text: string][], indent: string = ""): string {
  const width = Math.max(...rows.map(([label]) => label.length)) + 2;
  return rows.map(([label, text]) => hanging(indent + label.padEnd(width), text)).join("");
}
