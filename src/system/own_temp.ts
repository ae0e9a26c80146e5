import { type Env, tempDir } from "./context.ts";
import { bestEffort, DelegateError } from "./errors.ts";
import { isWindows, resolve } from "./path.ts";

function candidates(name: string, env: Env): string[] {
  return [name, `${name}-${Deno.uid()}`].map((leaf) => resolve(tempDir(env), leaf));
}

/** Whether a directory is this user's, and nobody else can have put files in it. */
export function isOwnDir(path: string): boolean {
  const info = bestEffort(() => Deno.lstatSync(path));
  return Boolean(info?.isDirectory && (isWindows || (info.uid === Deno.uid() && !(info.mode! & 0o002))));
}

/** This user's existing directories of that name under the shared temporary directory. */
export function findOwnTempDirs(name: string, env: Env): string[] {
  return candidates(name, env).filter(isOwnDir);
}

/** A private directory under the shared temporary one. If another user holds the name, ours gains the uid. */
export function ownTempDir(name: string, env: Env): string {
  for (const path of candidates(name, env)) {
    bestEffort(() => Deno.mkdirSync(path, { recursive: true, mode: 0o700 }));
    if (isOwnDir(path)) return path;
  }
  throw new DelegateError(
    `cannot create a private directory in ${tempDir(env)}: set TMPDIR to one that you can write`,
    "storage",
  );
}
