import { execute, resolve, type ResolvedSettings, type RunSettings, start, toRun } from "../../../mod.ts";
import { listenForInterrupt } from "../../../system/interrupt.ts";
import type { Invocation } from "../../../system/invocation.ts";
import type { Call, Reply } from "../command.ts";
import { progressLine } from "../output/progress_line.ts";
import { runReply } from "../output/reply.ts";
import { withBrief } from "./brief.ts";
import type { turnFlags } from "./flags.ts";

/** The task of a `--from` that gives none. */
const GO_ON = "Finish what the earlier run leaves to do.";

/** Runs a task here, or with `detach` in the background. */
export async function startResolved(
  settings: RunSettings,
  resolved: ResolvedSettings,
  task: string,
  detach: boolean | undefined,
  invocation: Invocation,
): Promise<Reply> {
  const { script, wrapperPid } = invocation;
  if (detach) {
    return { ...runReply(await start({ ...settings, task }, { ...invocation, door: "run" })), exitCode: 0 };
  }
  using progress = progressLine();
  const options = {
    door: "run",
    script,
    steerable: true,
    signal: listenForInterrupt(wrapperPid),
    ...progress.hooks,
  };
  return runReply(toRun(await execute({ ...resolved, task }, options, invocation)));
}

/** Runs the task that a command line gives. */
export async function startFromFlags(
  settings: RunSettings,
  { words, flags, invocation }: Call<typeof turnFlags>,
): Promise<Reply> {
  // Before the task is read, so that a wrong flag never waits on stdin.
  const resolved = await resolve(settings, invocation);
  const given = settings.from && !words.length && !flags.brief ? [GO_ON] : words;
  return await withBrief(
    given,
    flags.brief,
    (task) => startResolved(settings, resolved, task, flags.detach, invocation),
  );
}
