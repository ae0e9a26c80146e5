import type { Failure } from "../../agents/failures.ts";
import { failedOf } from "../../store/record.ts";
import { warnOf } from "../../system/text.ts";
import { noteCheckDenials } from "../policy/denials.ts";
import type { Run } from "../run.ts";
import { inChecksStage } from "../stages.ts";
import { runCommands } from "./commands.ts";
import { mayDefineChecks } from "./judging_files.ts";
import { prove } from "./proof.ts";

/** Runs the task's checks, and records them. Returns why the run fails, if it does. */
export async function runChecks(run: Run): Promise<Failure | undefined> {
  const { record } = run.outcome;
  const { result, written, rewritten } = await inChecksStage(run, async () => {
    const { checks, error } = await runCommands(run);
    record.checks = checks;
    noteCheckDenials(run, failedOf(checks));
    return error;
  });
  const kept = new Set([...rewritten, ...record.discarded ?? []]);
  const paths = new Set(written?.changes?.map(({ path }) => path)).difference(kept);
  record.warnings.push(
    ...warnOf("the checks wrote files, which are not in the changes", [...paths]),
    ...warnOf("the checks rewrote the worker's files, and the changes include that", rewritten),
    ...written?.warnings.map((text) => `during the checks, ${text}`) ?? [],
  );
  return result ?? await prove(run, run.outcome);
}

/** A program that a failed check lacks, and that another round could not bring. */
export function missingProgram(
  { job: { allowNet }, outcome: { record: { checks, changes } } }: Run,
): string | undefined {
  return checks.filter(({ exitCode }) => exitCode === 127).map(({ command, output }) => {
    const name = /(?:^|: )([\w.+-]+): (?:command )?not found$/m.exec(output)?.[1];
    // With a registry the worker could install a package's program, and it can mend a script that it has changed.
    const isOutOfReach = name &&
      (command.split(/[\s;&|()]+/).includes(name) ||
        !allowNet?.length && !changes?.some(({ path }) => mayDefineChecks(path)));
    return isOutOfReach ? name : undefined;
  }).find(Boolean);
}
