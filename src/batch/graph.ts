// The order that `needs` puts tasks in.
import { faultAt } from "../config/document.ts";
import { quote } from "../system/text.ts";
import type { BatchFile } from "./file.ts";

const NAMED_IN_CYCLE = 8;

/** What the graph needs to know of a task. */
export interface Node {
  id: string;
  needs: string[];
}

/** The file's tasks by position, each after those that it needs. Refuses a repeated or unknown id, and a cycle. */
export function sortTasks({ tasks, document }: BatchFile): number[] {
  const positions = new Map<string, number>();
  for (const [at, { id }] of tasks.entries()) {
    if (positions.has(id)) {
      throw faultAt(document, ["tasks", at, "id"], `${quote(id)} is the id of an earlier task too`);
    }
    positions.set(id, at);
  }
  const sorted = new Set<number>();
  const trail = new Set<string>();
  const visit = (at: number): void => {
    if (sorted.has(at)) return;
    const { id, needs = [] } = tasks[at];
    trail.add(id);
    for (const [number, need] of needs.entries()) {
      const refuse = (problem: string): never => {
        throw faultAt(document, ["tasks", at, "needs", number], problem);
      };
      if (trail.has(need)) {
        const cycle = [...[...trail].slice([...trail].indexOf(need)), need];
        if (cycle.length > NAMED_IN_CYCLE) {
          cycle.splice(NAMED_IN_CYCLE - 3, cycle.length - NAMED_IN_CYCLE + 1, "…");
        }
        refuse(`a cycle: ${cycle.join(" needs ")}`);
      }
      visit(positions.get(need) ?? refuse(`no task has the id ${quote(need)}`));
    }
    trail.delete(id);
    sorted.add(at);
  };
  tasks.forEach((_, at) => visit(at));
  return [...sorted];
}

/** The ids of all that a task needs, directly or not, each after those that it needs. */
export function allNeeds(task: Node, byId: Map<string, Node>): string[] {
  const found = new Set<string>();
  const visit = ({ needs }: Node): void => {
    for (const id of needs) {
      if (found.has(id)) continue;
      visit(byId.get(id)!);
      found.add(id);
    }
  };
  visit(task);
  return [...found];
}

/** Share `number` (from 1) of `count`. Tasks linked by needs stay together, and every machine splits alike. */
export function shardOf<T extends Node>(tasks: T[], number: number, count: number): T[] {
  const leaders = new Map(tasks.map(({ id }) => [id, id]));
  const leaderOf = (id: string): string => {
    if (leaders.get(id) !== id) leaders.set(id, leaderOf(leaders.get(id)!));
    return leaders.get(id)!;
  };
  for (const { id, needs } of tasks) for (const need of needs) leaders.set(leaderOf(id), leaderOf(need));
  const groups = [...Map.groupBy(tasks, ({ id }) => leaderOf(id)).values()].sort((a, b) =>
    b.length - a.length
  );
  const loads = new Array<number>(Math.min(count, groups.length)).fill(0);
  const own = new Set(
    groups.filter((group) => {
      const lightest = loads.indexOf(Math.min(...loads));
      loads[lightest] += group.length;
      return lightest === number - 1;
    }).flat(),
  );
  return tasks.filter((task) => own.has(task));
}
