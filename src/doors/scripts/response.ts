import type { Context } from "../../system/context.ts";
import { makePrivateDir } from "../../system/files.ts";
import { dirname } from "../../system/path.ts";
import { type Document, sectioned, writeDocument } from "./documents.ts";
import { measure, measureDocument, recordMetric } from "./metrics.ts";

/** Writes a report as a response file. */
export function writeResponse(
  path: string,
  status: string,
  responder: string,
  markdown: string,
  context: Context,
): Document {
  const header = { status, responder_session_id: responder };
  const body = sectioned(markdown, "the report");
  makePrivateDir(dirname(path));
  const response = writeDocument(path, "response", header, body);
  recordMetric(
    "build_response",
    context,
    () => ({ ...header, response_file: path, body: measure(markdown), response: measureDocument(response) }),
  );
  return response;
}
