import { type Failure, failure } from "../../agents/failures.ts";
import type { Launch, LaunchContext, Program } from "../../agents/types.ts";
import { runFile } from "../../store/files.ts";
import { bestEffort, isRefusal, messageOf } from "../../system/errors.ts";
import { lstat, makePrivateDir, remove, stat, writePrivate } from "../../system/files.ts";
import { dirname, join, resolve } from "../../system/path.ts";
import { excludeFromChanges } from "../changes.ts";
import { cancellation } from "../limits.ts";
import { afterKill, foldersInView, removePlaceholders } from "../placeholders.ts";
import type { WorkerRun } from "../run.ts";
import { openTurn } from "../stages.ts";
import { conclude, takeEvent } from "./conclude.ts";
import { guardsFor } from "./environment.ts";
import { monitor } from "./monitor.ts";
import { prepareCli, specFor } from "./prepare.ts";
import { openSession, ownFailure, type Session } from "./session.ts";
import { inNamespace } from "./start.ts";
import { Steering } from "./steering.ts";

const SERVERS_NOTE =
  "\n\nServers that already run on this machine cannot see your edits. Start your own to try them.";

/** Writes the files that a worker is given, or those of them that it has deleted. */
function provideFiles(dir: string, files: NonNullable<Launch["files"]>, onlyMissing: boolean): void {
  for (const [name, content] of Object.entries(files)) {
    const path = resolve(dir, name);
    if (onlyMissing && stat(path)) continue;
    // An earlier turn's worker may have put a link there, or in place of its folder.
    if (dirname(path) !== dir && lstat(dirname(path))?.isSymlink) remove(dirname(path));
    makePrivateDir(dirname(path));
    remove(path);
    writePrivate(path, content);
  }
}

async function dispatch(
  run: WorkerRun,
  program: Program,
  launch: Launch,
  context: LaunchContext,
  steering: Steering,
): Promise<Failure | undefined> {
  const { job, outcome } = run;
  const { transcript } = outcome;
  const starts = { stdout: run.stdout.size, stderr: run.stderr.size };
  const reader = job.agent.reader(outcome.settings);
  const folders = run.view
    ? foldersInView(run.view.view, outcome.record.cwd)
    : [job.cwd, run.repo?.root ?? job.cwd];
  if (!run.view) run.containment.ifKilled?.(afterKill(folders, outcome.dir));
  const start = specFor(run, program, launch.args, launch.env);
  await using held = new AsyncDisposableStack();
  let session: Session;
  try {
    const spec =
      await (run.enclosure?.wrap(start, Object.keys(launch.env ?? {}), held) ?? inNamespace(run, start));
    session = openSession(
      run,
      { ...spec, stdin: launch.stdin === undefined ? undefined : "piped" },
      reader,
      (event) => {
        if (transcript.isFatal) return;
        takeEvent(run, event);
        steering.take(event, session);
        if (transcript.isFatal) session.stop(transcript.failure!);
      },
    );
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return failure("worker_error", `cannot start ${program.path}: ${messageOf(error)}`);
  }
  outcome.dispatched = true;
  steering.takesInput = launch.message !== undefined;
  if (launch.stdin !== undefined) session.send(launch.stdin);
  if (launch.stdin !== undefined && !launch.message) session.endInput();
  const end = await monitor(run, session, () => steering.passOn(session, launch));
  if (end.stopped || end.exit.code) removePlaceholders(folders, outcome.dir);
  if (end.stopped || end.exit.code || transcript.background.length) launch.tidy?.();
  const error = conclude(run, end, reader, context, starts);
  if (!error) steering.confirmBrief();
  return error;
}

/** Gives the job to its worker. Returns why the worker failed, if it did. */
export async function takeTurn(run: WorkerRun): Promise<Failure | undefined> {
  // Git and the mounts are at work while the CLI is being checked.
  const [stage, cli] = await Promise.all([
    openTurn(run).catch((error) => ownFailure("cannot write the run's files", error)),
    prepareCli(run),
  ]);
  if ("kind" in stage) return stage;
  const { policy } = run.stage = stage;
  if (stage.isPrivate && run.job.allowNet?.includes("localhost")) run.job.brief += SERVERS_NOTE;
  const { job, signal, outcome } = run;
  const privateDir = runFile(outcome.dir, "worker");
  const dir = job.outDir ?? privateDir;
  const steering = new Steering(run);
  const context: LaunchContext = {
    brief: job.brief + steering.addition,
    dir,
    privateDir,
    briefPath: join(dir, "brief.txt"),
    finalPath: join(dir, "final.txt"),
    guards: (others) => guardsFor(run, others),
  };
  outcome.settings = { ...job, policy, checkout: outcome.record.repo ?? undefined };
  const launch = await job.agent.launch(outcome.settings, context);
  Object.assign(outcome.transcript.details, launch.details);
  const files = { "brief.txt": context.brief, ...launch.files };
  try {
    remove(context.finalPath);
    provideFiles(dir, files, false);
    await excludeFromChanges(run, launch.ownFiles ?? []);
    if (signal.aborted) return cancellation(signal);
    if ("kind" in cli) return cli;
    outcome.record.enforcedBy = run.enclosure ? "Delegate's sandbox" : launch.enforcedBy;
    outcome.record.warnings.push(...launch.warnings ?? []);
    return await dispatch(run, cli, launch, context, steering);
  } catch (error) {
    return ownFailure("cannot write the run's files", error);
  } finally {
    // `git clean` takes an out-dir that lies in the repository.
    bestEffort(() => {
      if (!job.outDir) return;
      provideFiles(dir, files, true);
      run.stdout.restore();
      run.stderr.restore();
    });
  }
}
