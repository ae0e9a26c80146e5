import { makePrivateDir } from "../system/files.ts";
import { basename, dirname, join } from "../system/path.ts";

/** Waits for its turn to apply, undo, clean or continue the runs of the place that `runDir` belongs to. */
export function holdPlace(runDir: string): Disposable {
  const place = dirname(runDir);
  const folder = join(place, "../../locks");
  makePrivateDir(folder);
  const lock = Deno.openSync(join(folder, basename(place)), { write: true, create: true, mode: 0o600 });
  lock.lockSync(true);
  return lock;
}
