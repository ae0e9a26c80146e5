import { extendChain, routeModel, taskType } from "../../mod.ts";
import type { Context } from "../../system/context.ts";
import { DelegateError } from "../../system/errors.ts";
import { basename, resolve } from "../../system/path.ts";
import { quote } from "../../system/text.ts";
import type { Document } from "./documents.ts";
import { checkFollowup, gitState } from "./followup.ts";
import { measure, recordMetric } from "./metrics.ts";
import { newObservation, type Observation, type RunFacts } from "./observe.ts";
import { chainArgument, resolveModel, writeRequest } from "./request.ts";
import { checkTypeName, removeOldRuns } from "./run_files.ts";

/** The arguments of `prepare`. */
export interface PrepareArgs {
  type: string;
  variable: string;
  defaultModel: string;
  chain: string;
  requester: string;
  sessionMode?: string;
}

/** A run that is ready to dispatch. Its observe file is not written yet. */
export interface Prepared {
  facts: RunFacts;
  request: Document;
  observation: Observation;
  /** What `prepare` prints. */
  answer: object;
}

/** The arguments for a type whose script takes no model arguments. */
export function argsForType(type: string, [chain, requester]: string[]): PrepareArgs {
  const { variable, model } = taskType(type);
  return { type, variable: variable!, defaultModel: model!, chain, requester };
}

/** Refuses a session mode for a type that has none. */
export function checkResumable(type: string): void {
  if (!taskType(type).resumable) {
    throw new DelegateError(`only implement and chore runs can be resumed, not ${quote(type)}`);
  }
}

/** Checks the arguments, in the order that decides the exit code, and writes the request that stdin holds. */
export async function prepare(
  { type, variable, defaultModel, chain, requester, sessionMode }: PrepareArgs,
  context: Context,
): Promise<Prepared> {
  const startedAt = Date.now();
  checkTypeName(type);
  const previous = /^followup=(.+)$/s.exec(sessionMode ?? "")?.[1];
  if (sessionMode && !previous && sessionMode !== "resumable") {
    throw new DelegateError(
      `invalid session mode ${quote(sessionMode)}: use resumable or followup=<observe_file>`,
    );
  }
  if (sessionMode) checkResumable(type);
  const followed = previous ? await checkFollowup(previous, context) : undefined;
  const { model, source } = followed
    ? { model: followed.model, source: "followup" }
    : resolveModel(variable, defaultModel, context.env);
  const { agent: backend } = routeModel(model, taskType(type).agent);
  if (sessionMode === "resumable" && !await gitState(context)) {
    throw new DelegateError(
      "a resumable run needs a git repository with a commit: commit first, or drop the session mode",
    );
  }
  const task_type_chain = extendChain(type, chainArgument(chain), context.env);
  removeOldRuns(context);
  const { files, request, markdown } = writeRequest({
    task_type: type,
    model,
    task_type_chain,
    requester_session_id: requester,
  }, context);

  const facts = {
    task_type: type,
    model,
    backend,
    ...files,
    requester_session_id: requester,
    model_source: source,
  };
  const observation = newObservation(facts);
  if (sessionMode) {
    observation.lineage = {
      lineage_id: followed?.lineageId ?? basename(files.run_dir),
      followup_of: previous ? resolve(context.cwd, previous) : null,
    };
  }
  const common = { model, model_source: source, task_type_chain, ...files };
  recordMetric(type === "imagegen" ? "prepare_imagegen" : "prepare", context, () => ({
    ...(type !== "imagegen" && { duration_ms: Date.now() - startedAt }),
    task_type: type,
    type_env: variable,
    default_model: defaultModel,
    requester_session_id: requester,
    ...common,
    body: measure(markdown),
  }));
  const answer = {
    ...common,
    ...(sessionMode &&
      { session_mode: followed ? "followup" : "resumable", lineage_id: observation.lineage!.lineage_id }),
    ...(followed &&
      { resume_id: followed.resumeId, resume_source: followed.resumeSource, backend_session_home: "" }),
  };
  return { facts, request, observation, answer };
}
