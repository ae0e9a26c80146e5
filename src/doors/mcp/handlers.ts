// What each tool does. It answers with the text of the command of its name.
import {
  cancel,
  diff,
  review,
  type ReviewOptions,
  type Run,
  type RunRequest,
  start,
  steer,
  wait,
} from "../../mod.ts";
import { DelegateError } from "../../system/errors.ts";
import { decode, oneLine } from "../../system/text.ts";
import * as apply from "../cli/changes/apply.ts";
import * as undo from "../cli/changes/undo.ts";
import type { Call as CommandCall } from "../cli/command.ts";
import { changeLines } from "../cli/output/describe.ts";
import { runReply } from "../cli/output/reply.ts";
import * as show from "../cli/runs/show.ts";
import * as status from "../cli/runs/status.ts";
import type { Caller } from "./caller.ts";
import {
  checkDirectory,
  checkMayWrite,
  checkNoWider,
  ownRun,
  type Project,
  withinCeiling,
} from "./ceiling.ts";
import type { ToolName } from "./tools.ts";

/** Both callers take 30 KB whole. */
const MAX_PATCH = 28_000;

/** One tool call. */
export interface Call {
  /** As its schema has let them through. */
  args: RunRequest & ReviewOptions & { run: string; section?: string };
  caller: Caller;
  project: Project & { script: string; door: string };
  /** When it must answer, as a time in milliseconds. */
  deadline: number;
  signal: AbortSignal;
  /** Reports progress on a run until the call ends. */
  follow(id: string): void;
  /** Has the server finish this before it exits. */
  hold(work: Promise<unknown>): void;
}

function asCommand(words: string[], { project }: Call): CommandCall {
  return { words, flags: {}, invocation: { ...project, args: [] } };
}

async function outcomeOf(id: string, { project, deadline, follow }: Call): Promise<string> {
  follow(id);
  return runReply(await wait(id, { ...project, timeoutMs: Math.max(1, deadline - Date.now()) })).text;
}

/** Waits for a run that the call starts, and cancels it if the call is cancelled. */
async function seeThrough(starting: Promise<Run>, call: Call): Promise<string> {
  const stop = (): void => call.hold(starting.then(({ id }) => cancel(id, call.project)));
  if (call.signal.aborted) stop();
  call.signal.addEventListener("abort", stop);
  try {
    return await outcomeOf((await starting).id, call);
  } finally {
    call.signal.removeEventListener("abort", stop);
  }
}

async function patchOf(id: string, { project }: Call): Promise<string> {
  const found = await diff(id, project);
  const patch = decode(found.patch);
  const text = patch.length > MAX_PATCH
    ? `${changeLines(found).join("\n")}\nThe patch is too long to show: read the files.`
    : patch;
  return [text || "The patch is empty.", ...found.warnings.map((warning) => `warning: ${oneLine(warning)}`)]
    .join("\n");
}

function landing(command: typeof apply | typeof undo): (call: Call) => Promise<string> {
  return async (call) => {
    checkMayWrite(call.caller);
    const done = command.run(asCommand([(await ownRun(call.args.run, call.project)).id], call));
    call.hold(done);
    return (await done).text;
  };
}

export const HANDLERS: Record<ToolName, (call: Call) => Promise<string>> = {
  async run(call) {
    const { args, caller, project } = call;
    await checkDirectory(args.cwd ?? ".", project);
    const from = args.from && (await ownRun(args.from, project)).id;
    return await seeThrough(start(withinCeiling({ ...args, from }, caller), project), call);
  },
  async followup(call) {
    const { args: { run: ref, ...request }, caller, project } = call;
    const run = await ownRun(ref, project);
    await checkDirectory(run.cwd, project);
    await checkNoWider(run, caller, project);
    return await seeThrough(start({ ...withinCeiling(request, caller), follows: run.id }, project), call);
  },
  async steer({ args, caller, project, signal, deadline }) {
    const run = await ownRun(args.run, project);
    await checkNoWider(run, caller, project);
    const message = await steer(run.id, args.task, {
      ...project,
      signal,
      timeoutMs: Math.max(1, deadline - Date.now()),
    });
    return message.delivered
      ? `The worker of run ${run.id} has the message.`
      : `The message waits for the worker of run ${run.id}, which is busy.`;
  },
  wait: async (call) => outcomeOf((await ownRun(call.args.run, call.project)).id, call),
  cancel: async ({ args, project }) =>
    runReply(await cancel((await ownRun(args.run, project)).id, project)).text,
  async show(call) {
    const { run: ref, section } = call.args;
    if (section && !ref) throw new DelegateError("a section needs its run");
    const ids = ref ? [(await ownRun(ref, call.project)).id] : [];
    if (section === "diff") return await patchOf(ids[0], call);
    return (await (section ? show.run(asCommand([...ids, section], call)) : status.run(asCommand(ids, call))))
      .text;
  },
  async review(call) {
    const { args, project } = call;
    await checkDirectory(".", project);
    return await seeThrough(
      review({ ...args, run: args.run && (await ownRun(args.run, project)).id }, project),
      call,
    );
  },
  apply: landing(apply),
  undo: landing(undo),
};
