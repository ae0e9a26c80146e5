import { type Failure, failure } from "../agents/failures.ts";
import { totalUsage } from "../engine/attempts.ts";
import { sandboxForChecks } from "../engine/checks/sandbox.ts";
import { cancellation } from "../engine/limits.ts";
import type { Job, Outcome, RunHooks } from "../engine/types.ts";
import { costOf } from "../runs/cost.ts";
import { setupFor } from "../runs/execute.ts";
import { STALL_TIMEOUT } from "../runs/resolve.ts";
import { storeOf } from "../store/files.ts";
import { isDone } from "../store/record.ts";
import { saveRecord } from "../store/write.ts";
import type { Context } from "../system/context.ts";
import { parseDuration } from "../system/duration.ts";
import { bestEffort } from "../system/errors.ts";
import { basename } from "../system/path.ts";
import { every } from "../system/timers.ts";
import { removeWorktree } from "../workspace/worktree/lifecycle.ts";
import { baseName, worktreePath } from "../workspace/worktree/places.ts";
import { type Gathered, runCombination } from "./combine.ts";
import { allNeeds } from "./graph.ts";
import { awaitEarlierRuns, historyOf, holdFile } from "./history.ts";
import type { Plan } from "./plan.ts";
import { type Entry, hasOwnChanges, isLayer, Schedule } from "./schedule.ts";

const SAVE_MS = 250;
const NAMED_TASKS = 5;
const LANDED = "Applied earlier, so not among these changes. --fresh does every task again.";

function shortfall(entries: Entry[]): Failure | undefined {
  const unfinished = entries.filter(({ state }) => !isDone(state.status));
  if (!unfinished.length) return undefined;
  // A batch that only ran out of money or met a rate limit says so, since the cure differs.
  const [kind, other] = new Set(
    unfinished.map(({ state }) => state.error?.kind).filter((kind) => kind !== "unmet_need"),
  );
  const cause = !other && (kind === "budget" || kind === "rate_limit") ? kind : "tasks_failed";
  const resetsAt = unfinished.flatMap(({ state }) => state.error?.resetsAt ?? []).sort().at(-1);
  const message =
    `${unfinished.length} of ${entries.length} tasks did not complete; running the file again does only those`;
  return { ...failure(cause, resetsAt ? `${message}. The limit resets at ${resetsAt}` : message), resetsAt };
}

/** The tasks' warnings, each said once with the tasks that it holds for. */
function warningsOf(entries: Entry[]): string[] {
  const all = entries.flatMap(({ id, run, landed }) =>
    (run ? landed && hasOwnChanges(run) ? [LANDED] : run.record.warnings : []).map((text) => ({ id, text }))
  );
  return Array.from(Map.groupBy(all, ({ text }) => text), ([text, those]) => {
    const more = those.length > NAMED_TASKS ? ` and ${those.length - NAMED_TASKS} more` : "";
    return `${those.slice(0, NAMED_TASKS).map(({ id }) => id).join(", ")}${more}: ${text}`;
  });
}

/** A report with a section for each task, so that `show` reads one by its id. */
function reportFor(entries: Entry[]): string {
  const done = entries.filter(({ state }) => isDone(state.status)).length;
  const sections = entries.map(({ id, state, run }) =>
    `# ${id.replace(/[\\`*_[<~#]/g, "\\$&")}\n${state.status}${run ? `, as run ${run.id}` : ""}\n\n${
      (run?.record.summary || state.error?.message || "").replace(/^/gm, "> ")
    }\n`
  );
  return [`# Summary\n${done} of ${entries.length} tasks completed.\n`, ...sections].join("\n");
}

async function gather(
  plan: Plan,
  schedule: Schedule,
  outcome: Outcome,
  base: string,
  signal: AbortSignal,
): Promise<Gathered> {
  const { record, dir, logs } = outcome;
  const entries = [...schedule.entries.values()];
  const logged = new Set<string>();
  const save = (): void => {
    const news = entries.filter(({ state: { status, runId } }) =>
      runId || !["waiting", "running"].includes(status)
    )
      .map(({ id, state: { status, runId } }) => `${status} ${id}${runId ? ` (${runId})` : ""}\n`)
      .filter((line) => !logged.has(line));
    if (!news.length) return;
    for (const line of news) logged.add(line);
    record.usage = totalUsage(schedule.attempts.map(({ usage }) => usage));
    bestEffort(() => {
      Deno.writeTextFileSync(logs.stdout, news.join(""), { append: true });
      saveRecord(dir, record);
    });
  };
  const stopSaving = every(SAVE_MS, save);
  await schedule.run(record.id, base, signal).finally(stopSaving);
  save();
  outcome.report = reportFor(entries);
  outcome.unproven = entries.some(({ state }) => state.status === "unproven");
  record.warnings.push(...warningsOf(entries));
  if (plan.maxBudgetUsd && schedule.attempts.some((turn) => (turn.usage || !turn.error) && !costOf(turn))) {
    record.warnings.push("Some tasks' cost is unknown, so the budget did not count them.");
  }
  const parts = entries.filter(isLayer).map((entry) => ({
    name: entry.id,
    dir: entry.run.dir,
    changes: entry.run.record.changes!,
    allowsTestEdits: entry.run.record.request?.allowTestEdits,
    builtOn: () => allNeeds(entry, schedule.entries),
  }));
  return { parts, failure: signal.aborted ? cancellation(signal) : shortfall(entries) };
}

/** Runs a batch in this process. */
export async function executeBatch(plan: Plan, hooks: RunHooks, context: Context): Promise<Outcome> {
  const { file, root, final, tasks, script } = plan;
  const { env } = context;
  using _file = holdFile(plan, context);
  await awaitEarlierRuns(plan, context);
  // A missing sandbox is found out before the first worker, not at the last task.
  const confined = tasks.find(({ settings }) =>
    settings.access !== "full" && (settings.verify || settings.setup)
  )?.settings;
  if (confined) {
    await sandboxForChecks({
      ...confined,
      context,
      worktree: { setup: confined.setup, confinedSetup: true },
    });
  }
  const history = await historyOf(plan, context);
  // A supervisor may have died before it could record where its worktree is.
  for (const { id, dir, record } of history.lost) {
    await removeWorktree(root, record.worktree ?? worktreePath(root, storeOf(dir), id, env), env);
    if (record.batch) await removeWorktree(root, worktreePath(root, storeOf(dir), baseName(id), env), env);
  }
  const schedule = new Schedule(plan, history, context);
  const states = Array.from(schedule.entries.values(), ({ state }) => state);
  const job: Job = {
    ...final,
    context,
    script,
    task: `batch ${basename(file)}, ${tasks.length} tasks`,
    timeoutMs: final.timeout ? parseDuration(final.timeout, "timeout") : undefined,
    stallMs: parseDuration(STALL_TIMEOUT, "stallTimeout"),
    worktree: { ...setupFor(final), confinedSetup: true, temporary: true },
    record: {
      warnings: [...final.warnings ?? []],
      door: "batch",
      agent: "batch",
      batch: { file, series: history.series },
      tasks: states,
    },
  };
  return await runCombination(
    job,
    hooks,
    (outcome, base, signal) => gather(plan, schedule, outcome, base, signal),
  );
}
