import { plainTitle } from "./title.ts";

/** A heading and all that follows it up to the next. Text before the first has level 0 and no title. */
export interface Section {
  level: number;
  title: string;
  text: string;
}

interface Heading {
  line: number;
  level: number;
  source: string;
}

const ATX = /^ {0,3}(#{1,6})(?:[ \t]|$)/;
const UNDERLINE = /^ {0,3}(=+|-{2,})[ \t]*$/;
const FENCE = /^ {0,3}(`{3,}(?=[^`]*$)|~{3,})/;
const RULE = /^ {0,3}(?:\*[ \t]*\*[ \t]*\*[* \t]*|_[ \t]*_[ \t]*_[_ \t]*|-[ \t]*-[ \t]*-[- \t]*)$/;
const LIST_OR_QUOTE = /^ {0,3}(?:>|(?:[-+*]|\d{1,9}[.)])(?:[ \t]|$))/;

/** The number of lines of YAML front matter, whose closing `---` would otherwise underline its last key. */
function frontMatterLength(lines: string[]): number {
  if (lines[0].trimEnd() !== "---" || !/^[\w"'-]+:/.test(lines[1] ?? "")) return 0;
  return lines.findIndex((line, at) => at > 0 && /^(---|\.\.\.)[ \t]*$/.test(line)) + 1;
}

function withoutClosingHashes(text: string): string {
  let end = text.length;
  while (text[end - 1] === "#") end--;
  return end === 0 || " \t".includes(text[end - 1]) ? text.slice(0, end).trimEnd() : text;
}

function* headingsOf(lines: string[]): Generator<Heading> {
  let fence: string | undefined;
  /** Where the open paragraph began. One inside a list or a quote cannot become a heading. */
  let paragraph: number | "nested" | undefined;
  for (let at = frontMatterLength(lines); at < lines.length; at++) {
    const line = lines[at];
    const marks = FENCE.exec(line)?.[1];
    if (fence) {
      if (marks?.startsWith(fence) && line.trim() === marks) fence = undefined;
      continue;
    }
    const before = paragraph;
    const atx = ATX.exec(line);
    paragraph = undefined;
    if (marks) fence = marks;
    else if (atx) {
      yield {
        line: at,
        level: atx[1].length,
        source: withoutClosingHashes(line.slice(atx[0].length).trim()),
      };
    } else if (typeof before === "number" && UNDERLINE.test(line)) {
      const source = lines.slice(before, at).map((part) => part.trim()).join(" ");
      yield { line: before, level: line.includes("=") ? 1 : 2, source };
    } else if (!line.trim() || RULE.test(line)) continue;
    else if (LIST_OR_QUOTE.test(line)) paragraph = "nested";
    else paragraph = before ?? (/^( {4}|\t)/.test(line) ? undefined : at);
  }
}

/** Splits Markdown at every heading, of any depth. Blank text has no sections. */
export function splitSections(markdown: string): Section[] {
  const lines = markdown.replace(/^\ufeff/, "").split(/\r\n?|\n/);
  const headings = [{ line: 0, level: 0, source: "" }, ...headingsOf(lines)];
  return headings
    .map(({ line, level, source }, at) => ({
      level,
      title: plainTitle(source),
      text: lines.slice(line, headings[at + 1]?.line).join("\n").trimEnd(),
    }))
    .filter(({ text }) => text);
}

/** One line per section: its level, its number and its title. */
export function indexOf(sections: Section[]): string {
  return sections.map(({ level, title }, at) => `${"#".repeat(level)} ${at}. ${title}`.trim()).join("\n");
}
