import { sep } from "../system/path.ts";
import { tryListNames, tryLstat } from "../system/readable.ts";
import { signature } from "./file_state.ts";

/** Signatures of files, by their absolute path. */
export type Signatures = Map<string, string>;

const MAX_ENTRIES = 5000;

/** Signs the files in and below `directories`, nearest first, leaving out the paths that `skip` picks. */
export function signFiles(directories: string[], skip: (path: string) => boolean): Signatures {
  const found: Signatures = new Map();
  const queue = [...new Set(directories)];
  for (const directory of queue) {
    if (found.size + queue.length > MAX_ENTRIES) break;
    for (const name of tryListNames(directory)) {
      const path = directory + sep + name;
      const info = skip(path) ? undefined : tryLstat(path);
      if (info?.isDirectory) queue.push(path);
      else if (info) found.set(path, signature(info));
    }
  }
  return found;
}

/** The keys that were added, removed or given another value. */
export function differing(before: Map<string, string>, after: Map<string, string>): string[] {
  return [...new Set([...before.keys(), ...after.keys()])].filter((key) =>
    before.get(key) !== after.get(key)
  );
}
