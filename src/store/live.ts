// How processes reach a live run. All of it goes through files: a pid may be reused, or of another namespace.
import { bestEffort, ifExists } from "../system/errors.ts";
import { listNames, makePrivateDir, readText, remove, stat, writePrivate } from "../system/files.ts";
import { dirname, join } from "../system/path.ts";
import { runFile, siblingDir } from "./files.ts";
import { isLive } from "./read.ts";

/** Asks a run's supervisor to stop it. */
export function requestCancel(dir: string): void {
  writePrivate(runFile(dir, "cancel"), "");
}

export function isCancelRequested(dir: string): boolean {
  return stat(runFile(dir, "cancel")) !== undefined;
}

/** Settles when a run's supervisor lets go of its lock, by ending or by dying. */
export async function runEnded(dir: string): Promise<void> {
  using lock = ifExists(() => Deno.openSync(runFile(dir, "lock")));
  if (lock) await lock.lock(false);
}

/**
 * Notes that a run works in its checkout, and tells the other runs there. Each signs in before it looks,
 * so of two that start together at least one sees the other. The result signs out, and gives the ids of
 * the writing runs that it met.
 */
export function enterTree(dir: string, id: string, writes: boolean): () => string[] {
  const present = join(dirname(dir), "in-tree");
  const tell = (whom: string, about: string): void =>
    bestEffort(() =>
      Deno.writeTextFileSync(runFile(siblingDir(dir, whom), "overlaps"), `${about}\n`, {
        append: true,
        mode: 0o600,
      })
    );
  makePrivateDir(present);
  const own = `${id}.${writes ? "write" : "read"}`;
  writePrivate(join(present, own), "");
  for (const name of listNames(present).filter((name) => name !== own)) {
    const [other, mode] = name.split(".");
    if (!isLive(siblingDir(dir, other))) remove(join(present, name));
    else {
      if (writes) tell(other, id);
      if (mode === "write") tell(id, other);
    }
  }
  return () => {
    remove(join(present, own));
    return overlapsOf(dir);
  };
}

/** The ids of the writing runs that have shared a run's tree. */
export function overlapsOf(dir: string): string[] {
  return [...new Set(readText(runFile(dir, "overlaps"))?.split("\n").filter(Boolean))].sort();
}
