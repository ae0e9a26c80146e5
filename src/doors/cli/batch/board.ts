import type { RunHooks, TaskState } from "../../../mod.ts";
import { formatDuration } from "../../../system/duration.ts";
import { fit } from "../../../system/fit.ts";
import { printError } from "../../../system/stdio.ts";
import { isLiveTerminal, terminalSize } from "../../../system/terminal.ts";
import { every } from "../../../system/timers.ts";
import { countTasks } from "../output/describe_members.ts";

const REDRAW_MS = 250;

/** The tasks that fit on the screen: all of them, or else the running ones and their neighbours. */
function visible(tasks: TaskState[], rows: number): TaskState[] {
  const first = Math.max(0, tasks.findIndex(({ status }) => status === "running" || status === "waiting"));
  const running = tasks.filter(({ status }) => status === "running");
  const chosen = new Set(
    [...new Set([...running, ...tasks.slice(first), ...tasks.toReversed()])].slice(0, rows),
  );
  return tasks.filter((task) => chosen.has(task));
}

/** A live row for each task, on stderr. Undefined off a terminal. */
export function board(): (Disposable & { hooks: RunHooks }) | undefined {
  if (!isLiveTerminal(Deno.stderr)) return undefined;
  const startedAt = Date.now();
  const since = new Map<string | null, number>();
  let [id, command, tasks, drawn] = ["", "", [] as TaskState[], 0];
  const draw = (lines: string[]): void => {
    printError(
      `${drawn ? `\x1b[${drawn}A` : ""}\r\x1b[J${
        lines.map((line) => `${fit(line, terminalSize().columns - 1)}\n`).join("")
      }`,
    );
    drawn = lines.length;
  };
  const row = ({ id, status, agent, runId, summary, error }: TaskState, width: number): string => {
    if (!since.has(runId)) since.set(runId, Date.now());
    const detail = status === "running"
      ? `${agent} ${runId ? formatDuration(Date.now() - since.get(runId)!) : ""}`
      : error?.message ?? summary;
    return `${status.padEnd(11)} ${id.padEnd(width)}  ${detail}`;
  };
  const stop = every(REDRAW_MS, () => {
    const shown = visible(tasks, Math.max(1, terminalSize().rows - 2));
    const width = Math.max(0, ...shown.map(({ id }) => id.length));
    draw([
      ...shown.map((task) => row(task, width)),
      `${formatDuration(Date.now() - startedAt)}  ${id}  ${command || countTasks(tasks)}`,
    ]);
  });
  return {
    hooks: {
      onStart: ({ record }) => void ([id, tasks] = [record.id, record.tasks!]),
      onCommand: (text) => void (command = `$ ${text}`),
    },
    [Symbol.dispose]() {
      stop();
      draw([]);
    },
  };
}
