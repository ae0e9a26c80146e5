import { type Section, splitSections } from "./sections.ts";

const MAX_SUMMARY = 1500;
/** A Summary comes first, so a huge report need not be split to its end. */
const SEARCHED = 65536;

/** A section's text below its heading. */
export function bodyOf({ level, text }: Section): string {
  return level ? text.replace(/^ {0,3}#.*\n?|^[^]*?\n {0,3}(=+|--+)[ \t]*(\n|$)/, "").trim() : text.trim();
}

/** The first section with that title, in any letter case. */
export function sectionNamed(sections: Section[], name: string): Section | undefined {
  return sections.find(({ title }) => title.replace(/:$/, "").toLowerCase() === name.toLowerCase());
}

/** A report's Summary, or else its start. */
export function summaryOf(report: string): string {
  const start = report.slice(0, SEARCHED);
  const section = sectionNamed(splitSections(start), "Summary");
  const text = section && bodyOf(section) || start.trim();
  return text.length > MAX_SUMMARY ? `${text.slice(0, MAX_SUMMARY).toWellFormed()}…` : text;
}
