import type { BatchPreview } from "../../../mod.ts";
import { printable } from "../../../system/text.ts";
import { workerName } from "../output/describe.ts";

/** What a file can run or open, which its reader wants to see first. */
const DETAILS = ["setup", "verify", "allowNet", "allowWrite"] as const;

function whole(text: string): string {
  return text.trimEnd().replaceAll("\n", "\n    ");
}

/** What a batch would do, in words. */
export function describePreview({ tasks, jobs, verify }: BatchPreview): string {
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
  return `${printable(text.join("\n"))}\n`;
}
