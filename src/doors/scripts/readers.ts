import type { Context } from "../../system/context.ts";
import type { Invocation } from "../../system/invocation.ts";
import { type Document, readDocument } from "./documents.ts";
import { measure, measureDocument, recordMetric } from "./metrics.ts";
import { positionals } from "./script.ts";
import { select, type Selection } from "./select.ts";

/** Selects from a response, and counts what the caller will read. */
export function readResponse(
  path: string,
  response: Document,
  selector: string,
  context: Context,
): Selection {
  const startedAt = Date.now();
  const selection = select("response", response, selector, context.env);
  recordMetric("read_response", context, () => ({
    duration_ms: Date.now() - startedAt,
    selector,
    status: response.fields.status,
    response_file: path,
    inline: selection.inline ?? null,
    threshold: selection.threshold ?? null,
    response: { ...measureDocument(response), estimated_tokens: Math.ceil(response.bytes / 4) },
    selected: measure(`${selection.text}\n`),
  }));
  return selection;
}

/** `read-response`. */
export function readResponseScript(invocation: Invocation): string {
  const [path, selector] = positionals(invocation, "file [selector]");
  return readResponse(path, readDocument(path, "the response"), selector || "status", invocation).text;
}

/** `read-request`. */
export function readRequestScript(invocation: Invocation): string {
  const [path, given] = positionals(invocation, "file [selector]");
  const selector = given || "index";
  const request = readDocument(path, "the request");
  const { text } = select("request", request, selector, invocation.env);
  recordMetric("read_request", invocation, () => ({
    selector,
    task_type: request.fields.task_type,
    request_file: path,
    request: measureDocument(request),
    selected: measure(`${text}\n`),
  }));
  return text;
}
