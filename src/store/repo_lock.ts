import { openLockFile } from "../system/files.ts";
import { basename, dirname, join } from "../system/path.ts";
import { storeOf } from "./files.ts";

/** Waits for its turn to apply, undo, clean or continue the runs of the repository that `runDir` belongs to. */
export async function lockRepo(runDir: string): Promise<Disposable> {
  const lock = openLockFile(join(storeOf(runDir), "locks", basename(dirname(runDir))));
  await lock.lock(true);
  return lock;
}
