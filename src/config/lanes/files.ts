// Where lanes and task types are kept, and which project files the user has trusted.
import { keyFor } from "../../store/location.ts";
import { UserError } from "../../system/errors.ts";
import { homeDir, makePrivateDir, readText, replaceFile, stat } from "../../system/files.ts";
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

function configDir(): string {
  const base = Deno.env.get("XDG_CONFIG_HOME");
  return join(base && isAbsolute(base) ? base : join(homeDir() ?? "/", ".config"), "delegate-skills");
}

/** The path of a scope's file. `root` is the repository's. */
export function configPath(scope: Scope, root: string | undefined): string {
  if (scope === "global") return join(configDir(), "config.json");
  if (root) return join(root, ".delegate", "config.json");
  throw new UserError("a project config needs a git repository: run this in one");
}

/** Reads a scope's file. Only a regular one: a repository could link the name to a device. */
export function readConfigFile(scope: Scope, root: string | undefined): ConfigFile {
  const path = configPath(scope, root);
  return { scope, path, text: stat(path)?.isFile ? readUserText(path, "the config") : undefined };
}

/** The global file and, in a repository, the project's: the later one wins. */
export function readConfigFiles(root: string | undefined): ConfigFile[] {
  return [readConfigFile("global", root), ...root ? [readConfigFile("project", root)] : []];
}

// Not under .git, and not in the store, which may be in /tmp: a sandboxed worker can write to both.
function trustPath({ path }: ConfigFile): string {
  return join(configDir(), "trusted", keyFor(dirname(dirname(path))));
}

async function approval({ path, text }: ConfigFile): Promise<string> {
  return `${new Uint8Array(await crypto.subtle.digest("SHA-256", encode(text!))).toHex()}  ${path}\n`;
}

/** Whether the file is the user's own, or a project's that they trusted as it now stands. */
export async function isTrusted(file: ConfigFile): Promise<boolean> {
  return file.scope === "global" ||
    (file.text !== undefined && readText(trustPath(file)) === await approval(file));
}

/** Records that the user trusts a project's file with this content. */
export async function trust(file: ConfigFile): Promise<void> {
  makePrivateDir(dirname(trustPath(file)));
  replaceFile(trustPath(file), await approval(file));
}

/** Refuses to take `what` from a project's file that is not trusted. */
export async function requireTrust(file: ConfigFile, what: string): Promise<void> {
  if (await isTrusted(file)) return;
  throw new UserError(
    `project fleet config is not trusted, so ${what} is not used: read ${file.path}, then run ` +
      `\`delegate lanes trust --cd ${shellWord(dirname(dirname(file.path)))}\``,
  );
}
