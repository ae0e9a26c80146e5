// Where copies lie. `worktrees/NAME` is a copy, `copies/NAME` our notes on it, and `spares/` has those that are not in use.
import { type Env, homeDir } from "../../system/context.ts";
import { makePrivateDir, stat } from "../../system/files.ts";
import { DelegateError } from "../../system/errors.ts";
import { findOwnTempDirs, ownTempDir } from "../../system/own_temp.ts";
import { basename, dirname, isInside, join } from "../../system/path.ts";

const FOLDER = "worktrees";
/** Stands in for a store that lies inside the checkout. */
const TEMP_HOME = "delegate-work";

/** Stands in for a store whose path has a space, as on macOS, which would break a copy's Makefiles. */
export function spacelessHome(store: string, env: Env): string[] {
  const home = homeDir(env);
  return store.includes(" ") && home && !home.includes(" ") ? [join(home, ".local/state/delegate")] : [];
}

/** The directories that may hold the copies of a store's runs. */
export function copyHomes(store: string, env: Env): string[] {
  return [
    store,
    ...spacelessHome(store, env).filter(stat).map((dir) => Deno.realPathSync(dir)),
    ...findOwnTempDirs(TEMP_HOME, env),
  ];
}

/** The copy of that name in one of `copyHomes`. */
export function copyIn(home: string, name: string): string {
  return join(home, FOLDER, name);
}

/** Where a new copy of the checkout at `root` goes. */
export function worktreePath(root: string, store: string, name: string, env: Env): string {
  const [usual = store] = spacelessHome(store, env);
  makePrivateDir(usual);
  const realStore = Deno.realPathSync(usual);
  const home = isInside(root, realStore) ? Deno.realPathSync(ownTempDir(TEMP_HOME, env)) : realStore;
  if (!isInside(root, home)) return copyIn(home, name);
  throw new DelegateError(`a worktree must lie outside ${root}: set DELEGATE_HOME to a directory elsewhere`);
}

/** The name of the copy that a batch's tasks start from. */
export function baseName(batchId: string): string {
  return `${batchId}-base`;
}

/** The directory that holds a copy's folder; undefined for a path that is none of ours. */
export function homeOf(copy: string): string | undefined {
  return basename(dirname(copy)) === FOLDER ? dirname(dirname(copy)) : undefined;
}

/** Our notes on a copy. They lie outside it, where no worker writes. */
export function notesDir(copy: string): string {
  return join(copy, "../../copies", basename(copy));
}

/** The folder of spares in one of `copyHomes`. */
export function sparesDir(home: string): string {
  return join(home, "spares");
}

/** The name of the copy in which a run with no view is checked a second time. */
export function proofName(runId: string): string {
  return `${runId}-proof`;
}
