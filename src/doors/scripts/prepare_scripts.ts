// The scripts that start no worker and write no more than a request or a response.
import { extendChain, REPORT_SCHEMA } from "../../mod.ts";
import type { Context } from "../../system/context.ts";
import { checkValue } from "../../system/flags.ts";
import { resolve } from "../../system/path.ts";
import { decodeLossily, readUserBytes } from "../../system/user_text.ts";
import { MAX_DOCUMENT_BYTES } from "./documents.ts";
import { EXIT, withExitCode } from "./exit_codes.ts";
import { saveObservation } from "./observe.ts";
import { checkResponsePath } from "./overwrite.ts";
import { argsForType, prepare, type PrepareArgs } from "./prepare.ts";
import { chainArgument, resolveModel, writeRequest } from "./request.ts";
import { writeResponse } from "./response.ts";
import { checkTypeName } from "./run_files.ts";
import { positionals, type Script } from "./script.ts";
import { notePrepared } from "./supersede.ts";

async function prepareAndPrint(args: PrepareArgs, context: Context): Promise<string> {
  const { facts, observation, answer } = await prepare(args, context);
  saveObservation(facts.observe_file, observation);
  notePrepared(facts);
  return JSON.stringify(answer, null, 2);
}

export const prepareScripts: Record<string, Script> = {
  prepare(call) {
    const [type, variable, defaultModel, chain, requester, sessionMode] = positionals(
      call,
      "type env_name default_model chain requester_id [session_mode]",
    );
    return prepareAndPrint({ type, variable, defaultModel, chain, requester, sessionMode }, call);
  },

  "prepare-imagegen": (call) =>
    prepareAndPrint(argsForType("imagegen", positionals(call, "chain requester_id")), call),

  "build-request"(call) {
    const [task_type, model, chain, requester_session_id] = positionals(
      call,
      "type model chain requester_id",
    );
    checkTypeName(task_type);
    const { files } = writeRequest({
      task_type,
      model,
      task_type_chain: chainArgument(chain, EXIT.usage),
      requester_session_id,
    }, call);
    return JSON.stringify(files, null, 2);
  },

  "build-response"(call) {
    const [status, responder, path] = positionals(call, "status responder_id response_file");
    checkValue("status", { allowed: REPORT_SCHEMA.properties.status.enum }, status);
    checkResponsePath(resolve(call.cwd, path));
    const report = withExitCode(
      EXIT.failure,
      () => readUserBytes(undefined, "the report", MAX_DOCUMENT_BYTES),
    );
    writeResponse(path, status, responder, decodeLossily(report), call);
    return path;
  },

  "resolve-model"(call) {
    const [variable, defaultModel] = positionals(call, "env_name default_model");
    return resolveModel(variable, defaultModel, call.env).model;
  },

  "check-delegate-chain"(call) {
    const [type, chain] = positionals(call, "type chain");
    return JSON.stringify(extendChain(type, chainArgument(chain), call.env));
  },
};
