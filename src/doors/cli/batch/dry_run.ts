import { repoOf } from "../../../engine/place.ts";
import { printable } from "../../../system/text.ts";
import type { Reply } from "../command.ts";
import { workerName } from "../output/describe.ts";
import { historyOf } from "../../../batch/history.ts";
import type { Plan } from "../../../batch/plan.ts";
import { Schedule } from "../../../batch/schedule.ts";

/** What a file can run or open, which its reader wants to see first. */
const DETAILS = ["setup", "verify", "allowNet", "allowWrite"] as const;

function whole(text: string): string {
  return text.trimEnd().replaceAll("\n", "\n    ");
}

/** What a batch would do, in the order that it would. */
export async function describePlan(plan: Plan): Promise<Reply> {
  const { file, jobs, final: { cwd, verify = [] } } = plan;
  const { entries } = new Schedule(plan, await historyOf(plan, (await repoOf(cwd))!.root));
  const tasks = Array.from(
    entries.values(),
    (
      {
        id,
        needs,
        agent,
        settings: { model, lane, access, verify = [], setup, allowNet = [], allowWrite = [] },
        state,
      },
    ) => (
      {
        id,
        needs,
        agent,
        model: model ?? lane?.model ?? null,
        access,
        setup: setup ?? null,
        verify,
        allowNet,
        allowWrite,
        reused: state.reused,
      }
    ),
  );
  const width = Math.max(0, ...tasks.map(({ id }) => id.length));
  const lines = tasks.flatMap((task) => [
    [
      task.id.padEnd(width),
      task.reused ? "done already" : `${workerName(task)}  ${task.access}`,
      task.needs.length ? `needs ${task.needs.join(", ")}` : "",
    ].join("  ").trimEnd(),
    ...task.reused
      ? []
      : DETAILS.flatMap((key) => [task[key] ?? []].flat().map((text) => `  ${key}: ${whole(text)}`)),
  ]);
  const count = tasks.filter(({ reused }) => !reused).length;
  const text = [
    ...lines,
    ...verify.map((command) => `final check: ${whole(command)}`),
    `${count} of ${tasks.length} tasks would run, ${jobs} at a time.`,
  ];
  return { value: { file, jobs, tasks, verify }, text: `${printable(text.join("\n"))}\n` };
}
