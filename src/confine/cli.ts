// A CLI that has a sandbox of its own for commands. Its process, with its hooks and MCP servers, is only kept from writing.
import type { Argv, Namespace } from "./namespace.ts";
import { realPaths } from "./places.ts";

/** Where the process may write, and what stays read-only below that. A path that is missing is left out. */
export interface Writes {
  writable: string[];
  readOnly: string[];
}

/** Runs a CLI in the namespace, with its environment and its network, on a machine that is otherwise read-only. */
export function withWritesLimited(
  namespace: Namespace,
  { path, args }: Argv,
  cwd: string,
  writes: Writes,
): Argv {
  const binds = (option: string, paths: string[]): [string, string][] =>
    realPaths(paths).map((path) => [path, option]);
  // A later mount covers an earlier one, so each goes after those above it.
  const mounts = [
    ...new Map([...binds("--ro-bind", writes.readOnly), ...binds("--bind-try", writes.writable)]),
  ]
    .sort(([a], [b]) => a.length - b.length)
    .flatMap(([path, option]) => [option, path, path]);
  return namespace.bubblewrap([
    // The CLI's own sandbox can mount a new /proc only where no part of this one is covered.
    ...["--die-with-parent", "--ro-bind", "/", "/", "--dev", "/dev", "--bind", "/proc", "/proc"],
    ...[...mounts, "--chdir", cwd, "--", path, ...args],
  ]);
}
