// The pieces from which an agent says what its process needs of the machine.
import { type Context, homeDir } from "../../system/context.ts";
import { join, resolve } from "../../system/path.ts";
import { tryReadText } from "../../system/readable.ts";
import type { Footprint } from "../types.ts";

type Folders = Required<Pick<Footprint, "state" | "config">>;

const XDG_DEFAULTS = { CONFIG: ".config", DATA: ".local/share", STATE: ".local/state", CACHE: ".cache" };

/** A path from the home directory, unless `variable` moves it. */
export function homePath({ cwd, env }: Context, path: string, variable?: string): string {
  return resolve(cwd, variable && env[variable] || resolve(homeDir(env) ?? "/", path));
}

/** A program's folder in one of the XDG base directories. */
export function xdgPath(context: Context, kind: keyof typeof XDG_DEFAULTS, name: string): string {
  return join(homePath(context, XDG_DEFAULTS[kind], `XDG_${kind}_HOME`), name);
}

/** A folder of state that also holds `config`: names with spaces between them, a directory's ending in a slash. */
export function ownFolder(dir: string, config: string): Folders {
  return { state: [dir], config: config.split(" ").map((name) => `${dir}/${name}`) };
}

/** Several such folders as one. */
export function merged(...folders: Folders[]): Folders {
  return { state: folders.flatMap(({ state }) => state), config: folders.flatMap(({ config }) => config) };
}

/** The words of a text that could be the names of variables. */
export function variableNames(text: string): string[] {
  return text.match(/\b[A-Z][A-Z\d_]{2,}\b/g) ?? [];
}

/** Those of a file that defines models, which names the variables that hold their keys. */
export function variablesIn(dir: string, file: string): string[] {
  return variableNames(tryReadText(join(dir, file)) ?? "");
}

/**
 * The obstacle of a CLI that keeps its login in the desktop's keyring, unless one of `variables` stands in for it.
 * The keyring is reached over D-Bus, which would also start any program outside the sandbox.
 */
export function keyringObstacle({ env }: Context, variables: string[]): string | undefined {
  if (!env.DBUS_SESSION_BUS_ADDRESS || variables.some((name) => env[name])) return undefined;
  return `export ${variables[0]}, since the sandbox cannot reach a login in your keyring`;
}
