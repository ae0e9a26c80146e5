import { listNames } from "../../system/files.ts";
import { sep } from "../../system/path.ts";
import { quote } from "../../system/text.ts";
import { lstat, signature } from "../file_state.ts";

/** Signatures of files, by their absolute path. */
export type Signatures = Map<string, string>;

const MAX_ENTRIES = 5000;

/** Signs the files in and below `directories`, nearest first, leaving out the paths that `skip` picks. */
export function signFiles(directories: string[], skip: (path: string) => boolean): Signatures {
  const found: Signatures = new Map();
  const queue = [...new Set(directories)];
  for (const directory of queue) {
    if (found.size + queue.length > MAX_ENTRIES) break;
    for (const name of listNames(directory)) {
      const path = directory + sep + name;
      const info = skip(path) ? undefined : lstat(path);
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

/** A warning that names the first few paths; none if there are no paths. */
export function warnOf(what: string, paths: string[]): string[] {
  const names = [...new Set(paths)].sort();
  const more = names.length > 5 ? ` and ${names.length - 5} more` : "";
  return names.length ? [`${what}: ${names.slice(0, 5).map(quote).join(", ")}${more}`] : [];
}
