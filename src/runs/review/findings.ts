// A reviewer's answer: its form, and how the answers of several become one.
import * as z from "zod/mini";
import { type Finding, SEVERITIES } from "../../store/record.ts";
import { headlineOf } from "./headline.ts";

/** Two reviewers who point this close to each other are taken to mean one fault. */
const NEAR_LINES = 2;

const FINDING = {
  file: { type: "string" },
  line: { type: ["integer", "null"] },
  severity: { type: "string", enum: SEVERITIES },
  title: { type: "string" },
  body: { type: "string" },
};

function objectOf(properties: object): object {
  return { type: "object", properties, required: Object.keys(properties), additionalProperties: false };
}

/** What a reviewer is asked for. */
export const REVIEW_SCHEMA: object = objectOf({
  summary: { type: "string" },
  findings: { type: "array", items: objectOf(FINDING) },
});

/** The same as it is read. A CLI that is not held to the schema may spell its values loosely. */
export const answerSchema = z.object({
  summary: z.string(),
  findings: z.array(z.object({
    file: z.string(),
    line: z.pipe(z.optional(z.unknown()), z.transform((line) => parseInt(String(line)) || null)),
    severity: z.pipe(z.string().check(z.trim(), z.toLowerCase()), z.enum(SEVERITIES)),
    title: z.string(),
    body: z._default(z.string(), ""),
  })),
});

/** Worst first, and among equals those that more reviewers found. */
export function ranked(findings: Finding[]): Finding[] {
  const rank = ({ severity, by = [] }: Finding): number => SEVERITIES.indexOf(severity) * 100 - by.length;
  return findings.toSorted((a, b) => rank(a) - rank(b));
}

/** The findings of several reviewers, each with those who made it. Where they agree, nobody's words are dropped. */
export function merged(reviews: [reviewer: string, findings: Finding[]][]): Finding[] {
  const result: Finding[] = [];
  for (const finding of ranked(
    reviews.flatMap(([name, findings]) => findings.map((each) => ({ ...each, by: [name] }))),
  )) {
    const { file, line, title, body, by } = finding;
    const distance = (other: Finding): number =>
      line && other.line ? Math.abs(line - other.line) : other.title === title ? 0 : Infinity;
    const [same] = result.filter((other) =>
      other.file === file && !other.by!.includes(by![0]) && distance(other) <= NEAR_LINES
    )
      .sort((a, b) => distance(a) - distance(b));
    if (!same) result.push(finding);
    else {
      same.by!.push(by![0]);
      if (same.title !== title || same.body !== body) same.body += `\n\n${by![0]}: ${title}. ${body}`;
    }
  }
  return ranked(result);
}

/** A review as a report. */
export function reviewReport(summary: string, findings: Finding[]): string {
  const items = findings.map((finding) => `- ${headlineOf(finding)}\n${finding.body.replace(/^/gm, "  ")}\n`);
  return `# Summary\n${summary.trim() || "Reviewed."}\n${
    items.length ? `\n# Findings\n${items.join("")}` : ""
  }`;
}
