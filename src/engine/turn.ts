import { classify, type Failure, failure } from "../agents/failures.ts";
import type { Launch, LaunchContext } from "../agents/types.ts";
import { attempt, messageOf } from "../system/errors.ts";
import { findProgram, makePrivateDir, readText, remove, replaceFile, stat } from "../system/files.ts";
import { join } from "../system/path.ts";
import { startBaseline } from "./changes.ts";
import { environmentFor } from "./environment.ts";
import type { Run } from "./open_run.ts";
import { startProbe } from "./probe.ts";
import { earlierTotals, ownShare } from "./resume.ts";
import { cancellation, runWorker, type WorkerEnd } from "./worker.ts";

/** How long a probe that ran beside the worker may go on after it. */
const LATE_PROBE_MS = 2000;
const STDERR_TAIL_BYTES = 65536;
const STDERR_TAIL_LINES = 20;

function lastLines(text: string): string[] {
  return text.split(/\r?\n/).map((line) => line.trimEnd()).filter(Boolean).slice(-STDERR_TAIL_LINES);
}

/** Writes the files that a worker is given, or those of them that it has deleted. */
function provideFiles(dir: string, files: Record<string, string>, onlyMissing: boolean): void {
  makePrivateDir(dir);
  for (const [name, content] of Object.entries(files)) {
    if (!onlyMissing || !stat(join(dir, name))) replaceFile(join(dir, name), content);
  }
}

/** Takes in what a worker that has ended said, and gives the reason why it failed, if it did. */
function conclude(
  run: Run,
  end: WorkerEnd,
  context: LaunchContext,
  stderrStart: number,
): Failure | undefined {
  const { task: { agent, session, resumeLast }, outcome } = run;
  const { record, transcript } = outcome;
  const { exit, stopped } = end;
  agent.conclude?.(transcript, {
    succeeded: exit.code === 0 && !stopped,
    finalText: () => readText(context.finalPath),
  });
  outcome.lingered = stopped === "lingered";
  outcome.stderrTail = lastLines(run.stderr.tail(STDERR_TAIL_BYTES, stderrStart));
  record.exit = exit;
  record.sessionId = transcript.sessionId ?? record.sessionId;
  record.billing = transcript.billing ?? null;
  if (transcript.usage) {
    const before = (session || resumeLast) && record.sessionId ? earlierTotals(record) : undefined;
    record.usage = ownShare(agent, transcript.usage, before);
    record.reportedUsage = transcript.usage;
  }
  if (stopped && stopped !== "lingered") return stopped;
  if (transcript.failure || exit.code === 0 || stopped) return transcript.failure;
  const how = exit.signal ? `was killed by ${exit.signal}` : `exited with code ${exit.code}`;
  const said = outcome.stderrTail.slice(-3).join("\n");
  return failure(classify(said).kind, `${agent.binary} ${how}${said && `: ${said}`}`);
}

async function dispatch(
  run: Run,
  launch: Launch,
  context: LaunchContext,
): Promise<Failure | undefined> {
  const { task: { agent }, hooks: { signal }, outcome } = run;
  const path = findProgram(agent.binary);
  if (!path) {
    return failure(
      "cli_missing",
      `${agent.binary} was not found on PATH: run \`${agent.install}\`, then \`${agent.login}\``,
    );
  }
  const env = environmentFor(run, launch);
  const early = agent.probeFirst ? await startProbe(run, path, env).answer : undefined;
  await run.baseline;
  if (signal?.aborted) return cancellation(signal);
  if (early?.failure) {
    outcome.record.exit = early.exit ?? null;
    outcome.stderrTail = lastLines(early.stderr);
    return early.failure;
  }
  outcome.version = early?.version ?? "unknown";
  const stderrStart = run.stderr.size;
  const working = runWorker(run, path, launch, env);
  const late = early ? undefined : startProbe(run, path, env);
  const end = await working.catch((error) =>
    failure("worker_error", `cannot start ${path}: ${messageOf(error)}`)
  );
  late?.limit(LATE_PROBE_MS);
  outcome.version = (await late?.answer)?.version ?? outcome.version;
  return "exit" in end ? conclude(run, end, context, stderrStart) : end;
}

/** Gives the task to its worker. Returns why the worker failed, if it did. */
export async function takeTurn(run: Run): Promise<Failure | undefined> {
  const { task, outcome: { record } } = run;
  const dir = task.outDir ?? run.outcome.dir;
  const context = {
    brief: task.brief,
    dir,
    briefPath: join(dir, "brief.txt"),
    finalPath: join(dir, "final.txt"),
  };
  const launch = task.agent.launch(task, context);
  const files = { "brief.txt": task.brief, ...launch.files };
  record.enforcedBy = launch.enforcedBy;
  record.warnings.push(...launch.warnings ?? []);
  try {
    remove(context.finalPath);
    provideFiles(dir, files, false);
    // Not before: the drafts of those files would pass for the user's own.
    run.baseline ??= startBaseline(run);
    return await dispatch(run, launch, context);
  } catch (error) {
    return failure("storage", `cannot write the run's files: ${messageOf(error)}`);
  } finally {
    // `git clean` takes an out-dir that lies in the repository.
    attempt(() => {
      provideFiles(dir, files, true);
      run.events.restore();
      run.stderr.restore();
    });
  }
}
