import { execute, resolve, type RunSettings, start, toRun } from "../../../mod.ts";
import { listenForInterrupt } from "../../../system/interrupt.ts";
import type { Call, Reply } from "../command.ts";
import { progressLine } from "../output/progress_line.ts";
import { runReply } from "../output/reply.ts";
import { withBrief } from "./brief.ts";
import type { turnFlags } from "./flags.ts";

/** Runs the task that a command line gives: here, or in the background. */
export async function startFromFlags(
  settings: RunSettings,
  { words, flags, invocation }: Call<typeof turnFlags>,
): Promise<Reply> {
  const { script, wrapperPid } = invocation;
  // Before the task is read, so that a wrong flag never waits on stdin.
  const resolved = await resolve(settings, invocation);
  return await withBrief(words, flags.brief, async (task) => {
    if (flags.detach) {
      return { ...runReply(await start({ ...settings, task }, { ...invocation, door: "run" })), exitCode: 0 };
    }
    using progress = progressLine();
    const options = { door: "run", script, signal: listenForInterrupt(wrapperPid), ...progress?.hooks };
    return runReply(toRun(await execute({ ...resolved, task }, options, invocation)));
  });
}
