// A review in words.
import { headlineOf, type Run } from "../../../mod.ts";
import { counted, oneLine, warnOf } from "../../../system/text.ts";

const MAX_FINDINGS = 30;
const MAX_BODY = 600;

/** What was reviewed, and what was not. */
export function scopeLines({ about, files, omitted }: NonNullable<Run["reviewed"]>): string[] {
  return [
    `reviewed: ${about}; ${counted(files.length, "file")}`,
    ...warnOf("not reviewed, as binary, secret or too large", omitted),
  ];
}

/** The summary and the findings, worst first. */
export function findingLines({ id, summary, findings = [] }: Run): string[] {
  const isCut = findings.length > MAX_FINDINGS || findings.some(({ body }) => body.length > MAX_BODY);
  return [
    summary,
    ...findings.slice(0, MAX_FINDINGS).flatMap((
      each,
    ) => [headlineOf(each), `  ${oneLine(each.body, MAX_BODY)}`]),
    ...isCut ? [`more: delegate show ${id} Findings (${findings.length})`] : [],
    findings.length
      ? `These are advice. To have them checked and mended: delegate run --from ${id}`
      : "no findings",
  ];
}
