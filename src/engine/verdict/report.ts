import { REPORT_SCHEMA } from "../../agents/report_schema.ts";
import type { Transcript } from "../../agents/transcript.ts";
import type { RunRecord, Status } from "../../store/record.ts";
import { parseJson } from "../../system/text.ts";
import { bestEffort } from "../../system/errors.ts";
import { decodeLossily } from "../../system/user_text.ts";
import { parseObject } from "../stream/parse_line.ts";
import type { WorkerJob } from "../types.ts";

/** A worker's report, and the status that it gave it, if any. */
export interface Report {
  report: string;
  claim?: Status;
}

// A CLI that prints every message has the worker's earlier remarks before the report.
const STATUS_HEADER = /^---\s*^[ \t]*status[ \t]*:[ \t]*["']?(\w+)["']?\s*^---[ \t]*(?:\r\n?|\n|$)/im;

function knownStatus(word: unknown): Status | undefined {
  return REPORT_SCHEMA.properties.status.enum.find((status) => status === String(word).toLowerCase());
}

function fromText(text: string): Report {
  const header = STATUS_HEADER.exec(text);
  const claim = knownStatus(header?.[1]);
  return claim ? { claim, report: text.slice(header!.index + header![0].length) } : { report: text };
}

/** Finds the report in the form that the CLI can give: the schema's object, or text under a status header. */
export function readReport({ structured, message = "" }: Transcript, job: WorkerJob): Report {
  if (!job.structured) return { report: message };
  const { status, report_markdown: report } = (structured as Record<string, unknown>) ??
    parseObject(message) ?? {};
  if (typeof report === "string") {
    return { claim: typeof status === "string" ? knownStatus(status) : undefined, report };
  }
  // Not through a link: the worker could point one at a file that only we can read.
  const { reportFile } = job;
  const filed = reportFile &&
    bestEffort(() => Deno.lstatSync(reportFile).isFile && decodeLossily(Deno.readFileSync(reportFile)));
  return fromText(filed || message);
}

/** The report for a job with a schema of its own. A CLI that cannot be held to one may put words around the JSON. */
export async function readAnswer(
  { structured, message = "" }: Transcript,
  job: WorkerJob,
  record: RunRecord,
): Promise<Report> {
  const start = message.search(/\{\s*"/);
  const answer = structured ?? parseJson(message.slice(start, message.lastIndexOf("}") + 1));
  const report = await job.readAnswer!(answer, record);
  return report ? { report, claim: "completed" } : { report: message };
}
