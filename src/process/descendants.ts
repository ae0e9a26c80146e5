// With no subreaper, a program's descendants are known only from listings that were taken while their parents lived.
import { decode } from "../system/text.ts";

/** One line of `ps`. */
export interface Listed {
  pid: number;
  parent: number;
  group: number;
}

/** Every process but the `ps` that lists them. */
export function listProcesses(): Listed[] {
  const args = ["-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid=", "-o", "ucomm="];
  const { stdout } = new Deno.Command("/bin/ps", { args, clearEnv: true }).outputSync();
  return Array.from(
    decode(stdout).matchAll(/^ *(\d+) +(\d+) +(\d+) +(?!ps *$)\S/gm),
    ([, pid, parent, group]) => ({ pid: +pid, parent: +parent, group: +group }),
  );
}

/** Those of the `known` process groups that still have members, and the groups that descend from them. */
export function groupsBelow(known: Iterable<number>, all: Listed[]): Set<number> {
  const groupOf = new Map(all.map(({ pid, group }) => [pid, group]));
  const groups = new Set(known).intersection(new Set(groupOf.values()));
  for (let size = -1; size !== groups.size;) {
    size = groups.size;
    for (const { parent, group } of all) if (groups.has(groupOf.get(parent)!)) groups.add(group);
  }
  return groups;
}
