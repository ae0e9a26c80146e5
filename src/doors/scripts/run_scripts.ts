// The scripts that do it all in one call: prepare, dispatch and read.
import { repoOf } from "../../mod.ts";
import type { Invocation } from "../../system/invocation.ts";
import { printError } from "../../system/stdio.ts";
import { encode } from "../../system/text.ts";
import { dispatch } from "./dispatch.ts";
import { checkDispatchable } from "./dispatch_scripts.ts";
import { describeError } from "./exit_codes.ts";
import { argsForType, prepare, type PrepareArgs } from "./prepare.ts";
import { readResponse } from "./readers.ts";
import { resolveModel } from "./request.ts";
import { numberSetting, positionals, type Printed, type Script } from "./script.ts";
import { checkSelector } from "./select.ts";

/** The changes that are listed. The caller pays for each, and the observe file has them all. */
const MAX_CHANGES = 200;

/** A text cut to `limit` bytes between two characters; 0 is no limit. */
function cut(text: string, limit: number): string {
  if (!limit || text.length * 3 <= limit) return text;
  return new TextDecoder().decode(encode(text.slice(0, limit + 1)).subarray(0, limit), { stream: true });
}

async function runAll(call: Invocation, readArgs: () => [PrepareArgs, selector?: string]): Promise<Printed> {
  const answer = {
    exit_code: 0,
    status: "failed",
    content: "",
    content_truncated: false,
    response_file: null,
    observe_file: null,
    run_dir: null,
    run_id: null,
    changes: null,
    warnings: [],
  };
  try {
    const [args, given] = readArgs();
    const selector = given || (args.type === "review" ? "decision" : "auto");
    const limit = numberSetting("DELEGATE_RUN_CONTENT_MAX", 16384, call.env);
    checkSelector("response", selector, call.env);
    checkDispatchable(args.type, resolveModel(args.variable, args.defaultModel, call.env).model, false);
    // Git answers while the request is being written. The dispatch awaits the same promise.
    repoOf(call);
    const prepared = await prepare(args, call);
    const { response_file, observe_file, run_dir } = prepared.facts;
    Object.assign(answer, { response_file, observe_file, run_dir });
    const announce = (): void => printError(`observe_file: ${observe_file}\n`);
    const { exitCode, response, outcome, error } = await dispatch(
      { ...prepared, invocation: call },
      announce,
    );
    const { id = null, changes = null, warnings = [] } = outcome?.record ?? {};
    const unlisted = (changes?.length ?? 0) - MAX_CHANGES;
    Object.assign(answer, {
      exit_code: exitCode,
      run_id: id,
      changes: changes?.slice(0, MAX_CHANGES) ?? null,
      warnings: [
        ...warnings,
        ...error && response.fields.status !== "failed" ? [`After its report: ${error.message}`] : [],
        ...unlisted > 0 ? [`${unlisted} more changes are listed in the observe file.`] : [],
      ],
    });
    const { text, abridged = false } = readResponse(response_file, response, selector, call);
    const content = cut(`${text}\n`, limit);
    Object.assign(answer, {
      status: response.fields.status,
      content,
      content_truncated: abridged || content.length <= text.length,
    });
  } catch (error) {
    const { text, exitCode } = describeError(error);
    Object.assign(answer, { exit_code: answer.exit_code || exitCode, content: `${text}\n` });
  }
  return { text: JSON.stringify(answer), exitCode: answer.exit_code };
}

function scriptFor(type: string): Script {
  return (call) =>
    runAll(call, () => {
      const args = positionals(call, "chain requester_id [selector]");
      return [argsForType(type, args), args[2]];
    });
}

export const runScripts: Record<string, Script> = {
  run: (call) =>
    runAll(call, () => {
      const [type, variable, defaultModel, chain, requester, selector] = positionals(
        call,
        "type env_name default_model chain requester_id [selector]",
      );
      checkDispatchable(type, undefined, true);
      return [{ type, variable, defaultModel, chain, requester }, selector];
    }),
  "run-imagegen": scriptFor("imagegen"),
  "run-x-research": scriptFor("xresearch"),
};
