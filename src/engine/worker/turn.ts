import { type Failure, failure } from "../../agents/failures.ts";
import type { Launch, LaunchContext } from "../../agents/types.ts";
import { attempt, messageOf } from "../../system/errors.ts";
import { makePrivateDir, remove, replaceFile, stat } from "../../system/files.ts";
import { dirname, join, resolve } from "../../system/path.ts";
import { gitPathsOf } from "../../workspace/git/repo.ts";
import { startBaseline } from "../changes.ts";
import { conclude, lastLines } from "./conclude.ts";
import { environmentFor, guardsFor } from "./environment.ts";
import { locateCli } from "./locate.ts";
import type { Run } from "../open_run.ts";
import { preflight } from "./preflight.ts";
import { askerFor } from "./probe.ts";
import { cancellation, ownFailure, runWorker } from "./session.ts";

/** Writes the files that a worker is given, or those of them that it has deleted. */
function provideFiles(dir: string, files: Record<string, string>, onlyMissing: boolean): void {
  for (const [name, content] of Object.entries(files)) {
    const path = resolve(dir, name);
    if (onlyMissing && stat(path)) continue;
    makePrivateDir(dirname(path));
    replaceFile(path, content);
  }
}

/** Why the CLI cannot do the task, if it cannot. One that can do without its sandbox is told to. */
async function checkCli(run: Run, path: string): Promise<Failure | undefined> {
  const { task, outcome } = run;
  const { agent, wantsVersion } = task;
  const { failure, probe, sandboxFault, warnings } = await preflight({
    agent,
    path,
    settings: task,
    ask: askerFor(run),
    wantsVersion,
  });
  if (failure && failure === probe?.failure) {
    outcome.record.exit = probe.exit ?? null;
    outcome.stderrTail = lastLines(probe.stderr);
  } else outcome.version = probe?.version ?? "unknown";
  outcome.record.warnings.push(...warnings);
  run.task = { ...task, sandboxFault };
  return failure;
}

/** Lets the agent settle with its CLI what the task left open. */
async function prepare(run: Run, path: string): Promise<Failure | undefined> {
  const { task } = run;
  const settled = await task.agent.prepare?.(task, async (args, limitMs) => {
    const { stdout, trouble } = await askerFor(run)(path, args, limitMs);
    return trouble ? undefined : stdout;
  }) ?? {};
  if ("kind" in settled) return settled;
  if (settled.model && settled.model !== task.model) {
    run.outcome.record.warnings.push(
      `${task.agent.title} does not offer ${task.model}, so ${settled.model} ran.`,
    );
  }
  run.task = { ...task, ...settled };
  run.outcome.newSession = settled.newSession;
}

async function dispatch(
  run: Run,
  path: string,
  launch: Launch,
  context: LaunchContext,
): Promise<Failure | undefined> {
  const { signal } = run.hooks;
  const env = environmentFor(run, launch);
  await run.baseline;
  if (signal?.aborted) return cancellation(signal);
  const starts = { stdout: run.events.size, stderr: run.stderr.size };
  const end = await runWorker(run, path, launch, env).catch((error) =>
    failure("worker_error", `cannot start ${path}: ${messageOf(error)}`)
  );
  return "exit" in end ? conclude(run, end, context, starts) : end;
}

function missing({ task: { agent } }: Run): Failure {
  return failure(
    "cli_missing",
    `${agent.binary} was not found on PATH: run \`${agent.install}\`, then \`${agent.login}\``,
  );
}

/** Gives the task to its worker. Returns why the worker failed, if it did. */
export async function takeTurn(run: Run): Promise<Failure | undefined> {
  const path = await locateCli(run);
  const obstacle = path ? await checkCli(run, path) ?? await prepare(run, path) : missing(run);
  const { task, hooks: { signal }, outcome: { record, dir: privateDir } } = run;
  const dir = task.outDir ?? privateDir;
  const context = {
    brief: task.brief,
    dir,
    privateDir,
    briefPath: join(dir, "brief.txt"),
    finalPath: join(dir, "final.txt"),
    overrides: await task.agent.overrule?.(task, (others) => guardsFor(run, others)),
  };
  const launch = task.agent.launch({ ...task, gitPaths: gitPathsOf(run.repo) }, context);
  const files = { "brief.txt": task.brief, ...launch.files };
  try {
    remove(context.finalPath);
    provideFiles(dir, files, false);
    // Not before: the drafts of those files would pass for the user's own.
    run.baseline ??= startBaseline(run);
    if (obstacle) return signal?.aborted ? cancellation(signal) : obstacle;
    record.enforcedBy = launch.enforcedBy;
    record.warnings.push(...launch.warnings ?? []);
    return await dispatch(run, path!, launch, context);
  } catch (error) {
    return ownFailure("cannot write the run's files", error);
  } finally {
    // `git clean` takes an out-dir that lies in the repository.
    attempt(() => {
      if (!task.outDir) return;
      provideFiles(dir, files, true);
      run.events.restore();
      run.stderr.restore();
    });
  }
}
