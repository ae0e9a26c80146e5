import { type Failure, failure } from "../agents/failures.ts";
import type { StoredRun } from "../store/read.ts";
import { isDone, type TaskState } from "../store/record.ts";
import { hasSnapshot } from "../workspace/snapshot/read.ts";
import { costOf, formatUsd } from "../runs/cost.ts";
import type { Context } from "../system/context.ts";
import { Backoff } from "./backoff.ts";
import { allNeeds } from "./graph.ts";
import type { History } from "./history.ts";
import { runMember } from "../runs/members.ts";
import { paidTurns, type Turn } from "../runs/run.ts";
import { memberFor } from "./member.ts";
import type { Plan, PlannedTask } from "./plan.ts";

/** A task and how far it has come. */
export interface Entry extends PlannedTask {
  state: TaskState;
  /** Its finished run. */
  run?: StoredRun;
  /** Whether its work, and all that it builds on, is in the checkout already. */
  landed?: boolean;
}

/** Whether a run's changes are its own work. A reading run may have seen the user's edits. */
export function hasOwnChanges({ record }: StoredRun): boolean {
  return record.access !== "read" && Boolean(record.changes?.length);
}

/** Whether a task has changes to lay over the checkout. */
export function isLayer(entry: Entry): entry is Entry & { run: StoredRun } {
  return isDone(entry.state.status) && !entry.landed && hasOwnChanges(entry.run!);
}

function waiting({ id, needs, agent }: PlannedTask): TaskState {
  return { id, status: "waiting", needs, agent, runId: null, reused: false, summary: "", error: null };
}

/** Starts each task when those that it needs are done, a few at a time. */
export class Schedule {
  readonly entries: Map<string, Entry>;
  /** Every turn that this batch has paid for. */
  readonly attempts: Turn[] = [];
  #waiting: Set<Entry>;
  #running = new Set<Entry>();
  #backoffs = new Map<string, Backoff>();
  #spentUsd = 0;
  #wake = (): void => {};

  constructor(private plan: Plan, private history: History, private context: Context) {
    this.entries = new Map(plan.tasks.map((task) => [task.id, { ...task, state: waiting(task) }]));
    for (const entry of this.entries.values()) {
      const earlier = history.finished(entry, this.#neededRuns(entry));
      if (!earlier) continue;
      const landed = this.#needed(entry).every(({ landed }) => landed) &&
        (!hasOwnChanges(earlier) || history.isInCheckout(earlier));
      // Work that has left the checkout and was cleaned away has to be done again.
      if (!landed && hasOwnChanges(earlier) && !hasSnapshot(earlier.dir)) continue;
      entry.landed = landed;
      this.#finish(entry, earlier, true);
    }
    this.#forgetStaleAnswers();
    this.#waiting = new Set([...this.entries.values()].filter(({ run }) => !run));
  }

  /** Sees every task to an end. Each starts from the copy at `base`. */
  async run(batchId: string, base: string, signal: AbortSignal): Promise<void> {
    signal.addEventListener("abort", () => this.#wake());
    for (;;) {
      const changed = new Promise<void>((resolve) => this.#wake = resolve);
      for (const entry of this.#waiting) {
        if (this.#running.size >= this.plan.jobs) break;
        const obstacle = signal.aborted
          ? failure("cancelled", "the batch was cancelled")
          : this.#obstacle(entry);
        if (obstacle) {
          Object.assign(entry.state, { status: "skipped", error: obstacle });
          this.#waiting.delete(entry);
        } else if (this.#mayStart(entry)) this.#start(entry, batchId, base, signal);
      }
      if (!this.#waiting.size && !this.#running.size) return;
      const pauses = Array.from(this.#backoffs.values(), ({ until }) => until - Date.now()).filter((ms) =>
        ms > 0
      );
      const timer = pauses.length || !this.#running.size
        ? setTimeout(this.#wake, Math.min(1000, ...pauses))
        : undefined;
      await changed;
      if (timer) clearTimeout(timer);
    }
  }

  /** A task that changed nothing spoke of the checkout as it then was. It stands only where finished work builds on it. */
  #forgetStaleAnswers(): void {
    const entries = [...this.entries.values()];
    const builtOn = new Set<string>();
    for (const { id, run, needs } of entries.toReversed()) {
      if (builtOn.has(id) || (run && hasOwnChanges(run))) needs.forEach((need) => builtOn.add(need));
    }
    for (const entry of entries) {
      const { id, run } = entry;
      if (!run || hasOwnChanges(run) || builtOn.has(id)) continue;
      if (
        run.record.partOf!.checkout === this.history.checkout && this.#needed(entry).every(({ run }) => run)
      ) continue;
      Object.assign(entry, { run: undefined, landed: undefined, state: waiting(entry) });
    }
  }

  #needed({ needs }: Entry): Entry[] {
    return needs.map((id) => this.entries.get(id)!);
  }

  #neededRuns(entry: Entry): string[] {
    return this.#needed(entry).map(({ run }) => run?.id ?? "");
  }

  #backoff({ agent }: Entry): Backoff {
    return this.#backoffs.getOrInsertComputed(agent, () => new Backoff());
  }

  /** Why a task will never start, if that is certain by now. */
  #obstacle(entry: Entry): Failure | undefined {
    const { maxBudgetUsd = Infinity } = this.plan;
    const unmet = this.#needed(entry).find(({ state }) =>
      !["waiting", "running"].includes(state.status) && !isDone(state.status)
    );
    if (unmet) return failure("unmet_need", `it needs ${unmet.id}, which did not complete`);
    if (this.#spentUsd >= maxBudgetUsd) {
      return failure("budget", `the batch had spent ${formatUsd(this.#spentUsd)}`);
    }
    const { hasGivenUp, resetsAt } = this.#backoff(entry);
    if (hasGivenUp) {
      const when = resetsAt ? `after ${resetsAt}` : "later";
      return {
        ...failure("rate_limit", `${entry.agent} is still rate-limited: run the file again ${when}`),
        resetsAt,
      };
    }
  }

  #mayStart(entry: Entry): boolean {
    const { until, isWary } = this.#backoff(entry);
    if (Date.now() < until || (isWary && [...this.#running].some(({ agent }) => agent === entry.agent))) {
      return false;
    }
    return this.#needed(entry).every(({ state }) => isDone(state.status));
  }

  #finish(entry: Entry, run: StoredRun, reused: boolean): void {
    const { status, agent, summary, error } = run.record;
    entry.run = run;
    Object.assign(entry.state, {
      status,
      agent,
      runId: run.id,
      reused,
      summary: summary.slice(0, 300).toWellFormed(),
      error,
    });
  }

  async #start(entry: Entry, batch: string, base: string, signal: AbortSignal): Promise<void> {
    const startedAt = Date.now();
    this.#waiting.delete(entry);
    this.#running.add(entry);
    entry.state.status = "running";
    const predecessors = {
      base,
      direct: this.#needed(entry).map(({ id, run }): [string, StoredRun] => [id, run!]),
      layers: allNeeds(entry, this.entries).map((id) => this.entries.get(id)!).filter(isLayer)
        .map(({ run }) => run.dir),
    };
    const partOf = {
      batch,
      fingerprint: this.history.fingerprint(entry, this.#neededRuns(entry)),
      checkout: this.history.checkout,
    };
    const ended = await runMember(
      memberFor(this.plan, entry, predecessors, partOf),
      this.context,
      signal,
      (id) => entry.state.runId = id,
    );
    this.#running.delete(entry);
    this.#wake();
    if ("kind" in ended) return void Object.assign(entry.state, { status: "failed", error: ended });
    const { error } = ended.record;
    const attempts = paidTurns({ ...ended.record, dir: ended.dir });
    this.attempts.push(...attempts);
    this.#spentUsd += attempts.reduce((total, attempt) => total + (costOf(attempt)?.usd ?? 0), 0);
    const limited = error?.kind === "rate_limit" || error?.kind === "overloaded";
    this.#backoff(entry).note(limited, startedAt, error?.resetsAt);
    if (!limited || this.#backoff(entry).hasGivenUp) return this.#finish(entry, ended, false);
    entry.state.status = "waiting";
    this.#waiting = new Set([entry, ...this.#waiting]);
  }
}
