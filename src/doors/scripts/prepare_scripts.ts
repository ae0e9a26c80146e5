// The scripts that start no worker and write no more than a request or a response.
import { REPORT_SCHEMA } from "../../agents/shared/common.ts";
import { extendChain } from "../../runs/chain.ts";
import { refusingWith } from "../../system/errors.ts";
import { checkFlagValue } from "../../system/flags.ts";
import { decodeLossily, readUserBytes } from "../../system/user_text.ts";
import { MAX_DOCUMENT_BYTES } from "./documents.ts";
import { saveObservation } from "./observe.ts";
import { checkResponsePath } from "./overwrite.ts";
import { type Order, orderFor, prepare } from "./prepare.ts";
import { chainArgument, resolveModel, writeRequest } from "./request.ts";
import { writeResponse } from "./response.ts";
import { checkTypeName } from "./run_files.ts";
import { EXIT, positionals, type Script } from "./script.ts";
import { notePrepared } from "./supersede.ts";

async function prepareAndPrint(order: Order): Promise<string> {
  const { facts, observation, answer } = await prepare(order);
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
    return prepareAndPrint({ type, variable, defaultModel, chain, requester, sessionMode });
  },

  "prepare-imagegen": (call) =>
    prepareAndPrint(orderFor("imagegen", positionals(call, "chain requester_id"))),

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
    });
    return JSON.stringify(files, null, 2);
  },

  "build-response"(call) {
    const [status, responder, path] = positionals(call, "status responder_id response_file");
    checkFlagValue("status", { allowed: REPORT_SCHEMA.properties.status.enum, help: "" }, status);
    checkResponsePath(path);
    const report = refusingWith(
      EXIT.failure,
      () => readUserBytes(undefined, "the report", MAX_DOCUMENT_BYTES),
    );
    writeResponse(path, status, responder, decodeLossily(report));
    return path;
  },

  "resolve-model"(call) {
    const [variable, defaultModel] = positionals(call, "env_name default_model");
    return resolveModel(variable, defaultModel).model;
  },

  "check-delegate-chain"(call) {
    const [type, chain] = positionals(call, "type chain");
    return JSON.stringify(extendChain(type, chainArgument(chain)));
  },
};
