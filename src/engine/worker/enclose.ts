// What a worker's process is started inside.
import { withWritesLimited } from "../../confine/cli.ts";
import type { ProcessSpec } from "../../process/supervise.ts";
import { runFile } from "../../store/files.ts";
import { tempDir } from "../../system/context.ts";
import { bestEffort } from "../../system/errors.ts";
import { makePrivateDir } from "../../system/files.ts";
import { dirname } from "../../system/path.ts";
import type { WorkerRun } from "../run.ts";

/** How a worker is started. */
export type Start = Pick<ProcessSpec, "path" | "args" | "cwd" | "env" | "isWrapped">;

/** The directories for the run's own files that a CLI writes. */
function runDirs({ job: { outDir, scratchDir, reportFile }, outcome }: WorkerRun): string[] {
  return [runFile(outcome.dir, "worker"), outDir, scratchDir, reportFile && dirname(reportFile)]
    .filter((dir) => dir !== undefined);
}

/** Puts the worker inside the stage's namespace, if it has one. */
export function enclose(run: WorkerRun, start: Start): Start {
  const { job, repo, outcome } = run;
  const { namespace, policy } = run.stage!;
  if (!namespace) return start;
  const footprint = job.agent.footprint?.(job);
  if (!policy || !footprint) return { ...start, ...namespace.enter(start, start.cwd), isWrapped: true };
  // It could not make them itself, in a home that is read-only.
  for (const dir of footprint.state) bestEffort(() => makePrivateDir(dir));
  const writable = [
    ...repo ? [repo.root, repo.gitDir, repo.commonDir] : [job.cwd],
    ...[...policy.writable, "/tmp", tempDir(job.env)],
    ...[...footprint.state, ...footprint.stateFiles ?? [], ...runDirs(run)],
  ];
  const argv = withWritesLimited(namespace, start, start.cwd, { writable, readOnly: [outcome.dir] });
  return { ...start, ...argv, isWrapped: true };
}
