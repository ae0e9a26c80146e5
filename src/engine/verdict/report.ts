import { REPORT_SCHEMA } from "../../agents/shared/common.ts";
import type { Transcript } from "../../agents/types.ts";
import type { Status } from "../../store/record.ts";
import { attempt } from "../../system/errors.ts";
import { decodeLossily } from "../../system/user_text.ts";
import { parseObject } from "../stream/parse_line.ts";
import type { Task } from "../types.ts";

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
export function readReport({ structured, message = "" }: Transcript, task: Task): Report {
  if (!task.structured) return { report: message };
  const { status, report_markdown: report } = (structured as Record<string, unknown>) ??
    parseObject(message) ?? {};
  if (typeof report === "string") {
    return { claim: typeof status === "string" ? knownStatus(status) : undefined, report };
  }
  // Not through a link: the worker could point one at a file that only we can read.
  const filed = attempt(() =>
    Deno.lstatSync(task.reportFile!).isFile && decodeLossily(Deno.readFileSync(task.reportFile!))
  );
  return fromText(filed || message);
}
