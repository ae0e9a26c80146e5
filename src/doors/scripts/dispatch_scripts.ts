// The scripts that run a request which is already on disk.
import { findAgent, taskType } from "../../mod.ts";
import type { Context } from "../../system/context.ts";
import { DelegateError } from "../../system/errors.ts";
import type { Invocation } from "../../system/invocation.ts";
import { basename, resolve } from "../../system/path.ts";
import { printError } from "../../system/stdio.ts";
import { printable, quote } from "../../system/text.ts";
import { dispatch } from "./dispatch.ts";
import { fieldText, readDocument } from "./documents.ts";
import { agentOfModel, refuseFollowup } from "./followup.ts";
import type { Job } from "./job.ts";
import { newObservation, readObservation } from "./observe.ts";
import { checkRunPaths } from "./overwrite.ts";
import { checkResumable } from "./prepare.ts";
import { filesBeside } from "./run_files.ts";
import { positionals, type Printed, type Script } from "./script.ts";

const FILES = "request_file response_file [run_dir] [observe_file]";

/** Refuses a type or a model that the scripts for it do not take. */
export function checkDispatchable(type: string, model: string | undefined, generic: boolean): void {
  if (generic && type === "xresearch") {
    throw new DelegateError("xresearch has scripts of its own: use run-x-research.sh");
  }
  if (type === "imagegen" && model !== undefined && !model.startsWith("gpt")) {
    throw new DelegateError(`imagegen needs a gpt model, not ${quote(model)}`);
  }
}

async function sessionOf(
  type: string,
  backend: string,
  [mode, resumeId, home]: string[],
  context: Context,
): Promise<Job["session"]> {
  if (!mode) return undefined;
  if (mode !== "resumable" && mode !== "followup") {
    throw new DelegateError(`invalid session mode ${quote(mode)}: use resumable or followup`);
  }
  checkResumable(type);
  if (mode === "resumable") return {};
  if (!/^\w[\w.:-]*$/.test(resumeId ?? "")) {
    refuseFollowup("there is no usable resume id; pass the one that prepare printed");
  }
  if (home) refuseFollowup(`sessions live in the CLI's own home, not in ${quote(home)}; pass ''`);
  if ((await findAgent(backend, "backend")).hasSession?.(resumeId, context) === false) {
    refuseFollowup(`${backend} no longer has the session ${resumeId}`);
  }
  return { resumeId };
}

async function dispatchFiles(
  invocation: Invocation,
  model: string,
  type: string,
  rest: string[],
): Promise<Printed> {
  const [requestFile, responseFile, runDir, observeFile, ...sessionArgs] = rest;
  if (!responseFile) throw new DelegateError("the response file needs a path");
  const absolute = (path: string): string => resolve(invocation.cwd, path);
  const derived = filesBeside(
    absolute(responseFile).replace(/(_res)?\.json$|$/, (ending) => ending ? "" : "_run"),
  );
  const backend = taskType(type).agent ?? agentOfModel(model.split("@")[0]) ?? "claude";
  const session = await sessionOf(type, backend, sessionArgs, invocation);
  const request = readDocument(requestFile, "the request");
  if (absolute(requestFile) === absolute(responseFile)) {
    throw new DelegateError("the response would replace the request: give it a path of its own");
  }
  const observe_file = absolute(observeFile || derived.observe_file);
  const prepared = readObservation(observe_file);
  const facts = {
    task_type: type,
    model,
    backend,
    request_file: absolute(requestFile),
    response_file: absolute(responseFile),
    run_dir: absolute(runDir || derived.run_dir),
    observe_file,
    requester_session_id: fieldText(request.fields.requester_session_id ?? ""),
    model_source: prepared?.run.model_source ?? null,
  };
  checkRunPaths(facts);
  // Only the history is carried over: an earlier dispatch's results must not pass for this one's.
  const observation = {
    ...newObservation(facts),
    ...(prepared && { events: prepared.events, lineage: prepared.lineage }),
  };
  if (session) observation.lineage ??= { lineage_id: basename(facts.run_dir), followup_of: null };
  const { exitCode, error, outcome } = await dispatch({ facts, request, observation, session, invocation });
  const remarks = [
    ...error ? [error.message] : [],
    ...outcome?.record.warnings.map((text) => `warning: ${text}`) ?? [],
  ];
  printError(remarks.map((text) => `dispatch: ${printable(text)}\n`).join(""));
  return { text: responseFile, exitCode };
}

function scriptFor(type: string): Script {
  return (call) => {
    const [model, ...rest] = positionals(call, `model ${FILES}`);
    checkDispatchable(type, model, false);
    return dispatchFiles(call, model, type, rest.slice(0, 4));
  };
}

export const dispatchScripts: Record<string, Script> = {
  dispatch(call) {
    const [model, type, ...rest] = positionals(
      call,
      `model type ${FILES} [session_mode] [resume_id] [session_home]`,
    );
    checkDispatchable(type, model, true);
    return dispatchFiles(call, model, type, rest);
  },
  "delegate-imagegen-codex": scriptFor("imagegen"),
  "delegate-x-research-grok": scriptFor("xresearch"),
};
