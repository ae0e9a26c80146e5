// A mount can guard only what exists, and a worker could add the settings file that its user does not have.
import { bestEffort } from "../system/errors.ts";
import { lstat, makePrivateDir, randomName, readText, remove } from "../system/files.ts";

/** Ends each of our stand-ins. No editor leaves this, so those of a run that was killed are known too. */
const MARK = "\n \n  \n";

function standInFor(path: string): string {
  return (/mcp[^/]*\.json$/.test(path) ? '{"mcpServers":{}}' : path.endsWith(".json") ? "{}" : "") + MARK;
}

function targetOf(path: string): string | undefined {
  return bestEffort(() => Deno.readLinkSync(path));
}

/**
 * Makes those of a CLI's `config` paths that are missing, with no settings in them. The last run that uses `stateDir`
 * removes the files again. Instructions get none, since an empty one would hide those that a CLI falls back on.
 */
export function standInForConfig(stateDir: string, config: string[]): Disposable {
  const lock = bestEffort(() => Deno.openSync(stateDir));
  bestEffort(() => lock?.lockSync(false));
  const files = config.filter((path) => !/(\/|\.md)$/.test(path));
  for (const path of config.filter((path) => path.endsWith("/"))) bestEffort(() => makePrivateDir(path));
  for (const path of files) {
    bestEffort(() => Deno.writeTextFileSync(path, standInFor(path), { createNew: true, mode: 0o600 }));
  }
  // No mount holds a link itself in place, as dotfile managers leave them.
  const links = config.map((path) => path.replace(/\/$/, "")).map((path) => [path, targetOf(path)] as const);
  return {
    [Symbol.dispose](): void {
      using held = lock;
      for (const [path, target] of links.filter(([path, target]) => target && targetOf(path) !== target)) {
        // The user may be the one who replaced it.
        bestEffort(() => Deno.renameSync(path, `${path}.replaced-${randomName(6)}`));
        bestEffort(() => Deno.symlinkSync(target!, path));
      }
      // Removing a file would take it out from under another run's mount.
      if (!bestEffort(() => held?.tryLockSync(true))) return;
      files.filter((path) => bestEffort(() => lstat(path)?.isFile && readText(path) === standInFor(path)))
        .forEach(remove);
    },
  };
}
