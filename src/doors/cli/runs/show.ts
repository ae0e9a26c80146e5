import { indexOf, type Section, splitSections } from "../../../markdown/sections.ts";
import { sectionNamed } from "../../../markdown/summary.ts";
import { DelegateError } from "../../../system/errors.ts";
import { oneLine, printable, quote } from "../../../system/text.ts";
import { get, reportOf } from "../../../mod.ts";
import type { Call, Help, Reply } from "../command.ts";
import { wrapped } from "../output/wrap.ts";

/** A longer report is shown as its index, so that a caller does not pay for all of it by accident. */
const WHOLE_BELOW = 10_240;

export const flags = {};

export const help: Help = {
  usage: "RUN [SECTION]",
  about:
    "Prints a worker's report, or the index of a long one. SECTION is a title, a\nnumber from the index, or all.",
  example: "delegate show last findings",
};

/** A section with the deeper ones below it. */
function withSubsections(sections: Section[], section: Section): Section[] {
  const below = sections.slice(sections.indexOf(section) + 1);
  const end = below.findIndex(({ level }) => !section.level || level <= section.level);
  return [section, ...end < 0 ? below : below.slice(0, end)];
}

/** `delegate show`. */
export async function run({ words: [ref, ...nameWords], invocation }: Call): Promise<Reply> {
  const found = await get(ref, invocation);
  const { id, status, summary } = found;
  const report = reportOf(found);
  if (!report) {
    throw new DelegateError(
      `run ${id} (${status}) has no report: see \`delegate logs ${id}\``,
      "unavailable",
    );
  }
  const sections = splitSections(report);
  const name = nameWords.join(" ");
  const reply = (text: string): Reply => ({
    value: { id, sections: sections.map(({ title }) => title), text },
    text: `${wrapped(printable(text.trimEnd()))}\n`,
  });
  if (name === "all" || (!name && (report.length < WHOLE_BELOW || sections.length < 2))) return reply(report);
  if (!name) return reply(`${indexOf(sections)}\n\n${summary}\n\nmore: delegate show ${id} SECTION`);
  const section = sectionNamed(sections, name) ?? (/^\d+$/.test(name) ? sections[Number(name)] : undefined);
  if (section) return reply(withSubsections(sections, section).map(({ text }) => text).join("\n\n"));
  throw new DelegateError(
    `the report has no section ${quote(name)}: use all, or one of ${
      oneLine(sections.map(({ title }, at) => title || at).join(", "))
    }`,
  );
}
