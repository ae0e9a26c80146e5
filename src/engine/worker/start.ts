// What a worker's process is started inside.
import { withWritesLimited } from "../../confine/cli.ts";
import { runFile } from "../../store/files.ts";
import { homeDir } from "../../system/context.ts";
import { bestEffort } from "../../system/errors.ts";
import { makePrivateDir } from "../../system/files.ts";
import { dirname } from "../../system/path.ts";
import type { WorkerRun } from "../run.ts";
import type { Start } from "./types.ts";

/** The directories for the run's own files that a CLI writes. */
export function runDirs({ job: { outDir, scratchDir, reportFile }, outcome }: WorkerRun): string[] {
  return [runFile(outcome.dir, "worker"), outDir, scratchDir, reportFile && dirname(reportFile)]
    .filter((dir) => dir !== undefined);
}

/** Puts a worker that is not enclosed inside the stage's namespace, if it has one. */
export async function inNamespace(run: WorkerRun, start: Start): Promise<Start> {
  const { job, repo, outcome } = run;
  const { namespace, policy } = run.stage!;
  if (!namespace) return start;
  if (!policy || !job.agent.rendersPolicy) {
    return { ...start, ...namespace.enter(start, start.cwd), isWrapped: true };
  }
  const { state, stateFiles = [] } = await job.agent.footprint(job);
  // It could not make them itself, in a home that is read-only.
  for (const dir of state) bestEffort(() => makePrivateDir(dir));
  const writable = [
    ...repo ? [repo.root, repo.gitDir, repo.commonDir] : [job.cwd],
    ...[...policy.writable, "/tmp", ...state, ...stateFiles, ...runDirs(run)],
  ];
  // These may lie in /tmp.
  const readOnly = [outcome.dir, homeDir(job.env) ?? []].flat();
  return {
    ...start,
    ...withWritesLimited(namespace, start, start.cwd, { writable, readOnly }),
    isWrapped: true,
  };
}
