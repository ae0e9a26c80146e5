// Where lanes and task types are kept, and which project files the user has trusted.
import { keyFor } from "../../system/key.ts";
import { type Env, homeDir } from "../../system/context.ts";
import { bestEffort, DelegateError } from "../../system/errors.ts";
import { makePrivateDir, readText, replaceFile, stat } from "../../system/files.ts";
import { dirname, isAbsolute, join } from "../../system/path.ts";
import { encode, shellWord } from "../../system/text.ts";
import { readUserText } from "../../system/user_text.ts";

export type Scope = "global" | "project";

/** One of the two config files. `text` is undefined if it does not exist. */
export interface ConfigFile {
  scope: Scope;
  path: string;
  text?: string;
}

function configDir(env: Env): string {
  const base = env.XDG_CONFIG_HOME;
  return join(base && isAbsolute(base) ? base : join(homeDir(env) ?? "/", ".config"), "delegate-skills");
}

/** The path of a scope's file. `root` is the repository's. */
export function configPath(scope: Scope, root: string | undefined, env: Env): string {
  if (scope === "global") return join(configDir(env), "config.json");
  if (root) return join(root, ".delegate", "config.json");
  throw new DelegateError("a project config needs a git repository: run this in one");
}

/**
 * Whether a config stands at a path. Only a regular file counts: a repository could link the name to a device.
 * A directory that we may not enter, such as another user's home, holds no config of ours.
 */
export function isConfigFile(path: string): boolean {
  return bestEffort(() => stat(path))?.isFile ?? false;
}

/** Reads a scope's file. */
export function readConfigFile(scope: Scope, root: string | undefined, env: Env): ConfigFile {
  const path = configPath(scope, root, env);
  return { scope, path, text: isConfigFile(path) ? readUserText(path, "the config") : undefined };
}

/** The global scope and, in a repository, the project's. The later one wins. */
export function scopesFor(root: string | undefined): Scope[] {
  return root ? ["global", "project"] : ["global"];
}

// Not under .git, and not in the store, which may be in /tmp: a sandboxed worker can write to both.
function trustPath({ path }: ConfigFile, env: Env): string {
  return join(configDir(env), "trusted", keyFor(dirname(dirname(path))));
}

async function approval({ path, text }: ConfigFile): Promise<string> {
  return `${new Uint8Array(await crypto.subtle.digest("SHA-256", encode(text!))).toHex()}  ${path}\n`;
}

/** Whether the file is the user's own, or a project's that they trusted as it now stands. */
export async function isTrusted(file: ConfigFile, env: Env): Promise<boolean> {
  // An approval that cannot be read approves nothing.
  return file.scope === "global" ||
    (file.text !== undefined && bestEffort(() => readText(trustPath(file, env))) === await approval(file));
}

/** Records that the user trusts a project's file with this content. */
export async function trust(file: ConfigFile, env: Env): Promise<void> {
  makePrivateDir(dirname(trustPath(file, env)));
  replaceFile(trustPath(file, env), await approval(file));
}

/** Refuses to take `what` from a project's file that is not trusted. */
export async function requireTrust(file: ConfigFile, what: string, env: Env): Promise<void> {
  if (await isTrusted(file, env)) return;
  throw new DelegateError(
    `project fleet config is not trusted, so ${what} is not used: read ${file.path}, then run ` +
      `\`delegate lanes trust --cd ${shellWord(dirname(dirname(file.path)))}\``,
  );
}
