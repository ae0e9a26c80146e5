import { type Context, homeDir } from "../system/context.ts";
import { stat } from "../system/files.ts";
import { findOwnTempDirs } from "../system/own_temp.ts";
import { isAbsolute, isWindows, join, resolve } from "../system/path.ts";
import { spacelessHome } from "../workspace/worktree/places.ts";

/** The store's name under the temporary directory, where it goes when its usual one is read-only. */
export const TEMP_STORE = "delegate-store";

/** Where the store belongs; undefined for a user with no home. */
export function preferredStore({ cwd, env }: Context): string | undefined {
  if (env.DELEGATE_HOME) return resolve(cwd, env.DELEGATE_HOME);
  const state = env[isWindows ? "LOCALAPPDATA" : "XDG_STATE_HOME"];
  if (state && isAbsolute(state)) return join(state, "delegate");
  const home = homeDir(env);
  const below = Deno.build.os === "darwin" ? "Library/Application Support" : ".local/state";
  return home && resolve(cwd, home, below, "delegate");
}

/** Every directory that may hold this user's runs, or their copies. */
export function allStores(context: Context): string[] {
  const preferred = preferredStore(context);
  return [
    ...preferred ? [preferred, ...spacelessHome(preferred, context.env)] : [],
    ...findOwnTempDirs(TEMP_STORE, context.env),
  ];
}

/** The folders of a store that hold users' text and files. */
export function privateDirsOf(store: string): string[] {
  return ["runs", "worktrees"].map((name) => join(store, name)).filter((path) => stat(path));
}
