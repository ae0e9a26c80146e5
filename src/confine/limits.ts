// The paths, variables and argv that every sandbox derives from the limits.
import { bestEffort } from "../system/errors.ts";
import { remove } from "../system/files.ts";
import { isInside, join } from "../system/path.ts";
import type { Limits } from "./types.ts";

/** What these hold will later run with the caller's rights. */
const GUARDED_NAMES = [".git", ".claude", ".codex", ".agents", ".delegate"];
const LOOPBACK = ["localhost", "127.0.0.1", "::1"];

/** Leaves out what is missing or out of our reach, since a sandbox cannot mount that. */
function realPaths(paths: string[]): string[] {
  return [...new Set(paths.flatMap((path) => bestEffort(() => Deno.realPathSync(path)) ?? []))];
}

function isBelow(roots: string[], path: string): boolean {
  return roots.some((root) => root !== path && isInside(root, path));
}

/** The directories to open for writing, and what to close again inside them, with links resolved. */
export function pathsOf(limits: Limits): { open: string[]; closed: string[] } {
  // One that lies inside another adds nothing, and by now it may be a link to anywhere.
  const roots = [...limits.writable, limits.tempDir];
  const open = realPaths(roots.filter((path) => !isBelow(roots, path)));
  const guarded = [limits.cwd, ...limits.writable].flatMap((root) =>
    GUARDED_NAMES.map((name) => join(root, name))
  );
  const closed = realPaths([...guarded, ...limits.readOnly ?? []])
    .filter((path) => isBelow(open, path));
  return { open, closed };
}

/** The argv that runs `command` with its two outputs joined, and these variables set last of all. */
export function shellArgv(command: string, variables: Record<string, string>): string[] {
  const settings = Object.entries(variables).map(([name, value]) => `${name}=${value}`);
  return ["/usr/bin/env", ...settings, "/bin/sh", "-c", 'exec /bin/sh -c "$0" 2>&1', command];
}

/** The command's own variables. Its loopback is its own, unless the limits name the machine's. */
export function variablesOf({ allowNet, tempDir }: Limits): Record<string, string> {
  const direct = LOOPBACK.filter((host) => !allowNet.some((name) => name.toLowerCase() === host)).join(",");
  return { TMPDIR: tempDir, NO_PROXY: direct, no_proxy: direct };
}

/** A directory for the sandbox's own files, which goes when `held` does. */
export function privateDir(held: AsyncDisposableStack, parent: string): string {
  return held.adopt(Deno.makeTempDirSync({ dir: parent, prefix: "delegate-box-" }), remove);
}

/** Hands what `held` holds over to the program that needs it. */
export function owning(held: AsyncDisposableStack): AsyncDisposable {
  const owned = held.move();
  return { [Symbol.asyncDispose]: () => owned.disposeAsync() };
}
