import { makePrivateDir } from "../system/files.ts";
import { basename, dirname, join } from "../system/path.ts";
import { storeOf } from "./files.ts";

/** Waits for its turn to apply, undo, clean or continue the runs of the repository that `runDir` belongs to. */
export async function lockRepo(runDir: string): Promise<Disposable> {
  const folder = join(storeOf(runDir), "locks");
  makePrivateDir(folder);
  const lock = Deno.openSync(join(folder, basename(dirname(runDir))), {
    write: true,
    create: true,
    mode: 0o600,
  });
  await lock.lock(true);
  return lock;
}
