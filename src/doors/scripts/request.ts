import { parseChain } from "../../mod.ts";
import type { Context, Env } from "../../system/context.ts";
import { quote } from "../../system/text.ts";
import { readUserText } from "../../system/user_text.ts";
import { type Document, sectioned, writeDocument } from "./documents.ts";
import { EXIT, ScriptError, withExitCode } from "./exit_codes.ts";
import { measure, measureDocument, recordMetric } from "./metrics.ts";
import { createRunFiles, type RunFiles } from "./run_files.ts";

/** What a request says besides its Markdown. */
export interface RequestHeader {
  task_type: string;
  model: string;
  task_type_chain: string[];
  requester_session_id: string;
}

/** The model that a variable names, or else the default. */
export function resolveModel(
  variable: string,
  usual: string,
  env: Env,
): { model: string; source: "env" | "default" } {
  if (!/^[A-Za-z_]\w*$/.test(variable)) {
    throw new ScriptError(`invalid variable name ${quote(variable)}`, EXIT.failure);
  }
  const chosen = Object.hasOwn(env, variable) && env[variable]?.trim();
  return chosen ? { model: chosen, source: "env" } : { model: usual, source: "default" };
}

/** The chain that an argument gives. */
export function chainArgument(text: string, exitCode: number = EXIT.refused): string[] {
  const chain = parseChain(text);
  if (chain) return chain;
  throw new ScriptError(
    `invalid chain ${quote(text)}: pass a JSON array of task types, or '' for none`,
    exitCode,
  );
}

/** Turns the Markdown on stdin into a new run's request file. */
export function writeRequest(
  header: RequestHeader,
  context: Context,
): { files: RunFiles; request: Document; markdown: string } {
  const markdown = Deno.stdin.isTerminal()
    ? ""
    : withExitCode(EXIT.failure, () => readUserText(undefined, "the request"));
  const body = sectioned(markdown, "the request");
  const files = createRunFiles(header.task_type, context);
  const request = writeDocument(files.request_file, "request", header, body);
  const { task_type_chain: _, ...named } = header;
  recordMetric("build_request", context, () => ({
    ...named,
    request_file: files.request_file,
    response_file: files.response_file,
    body: measure(markdown),
    request: measureDocument(request),
  }));
  return { files, request, markdown };
}
