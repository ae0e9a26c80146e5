import { codexHome } from "../system/codex_home.ts";
import { tempDir } from "../system/context.ts";
import { bestEffort } from "../system/errors.ts";
import { stat } from "../system/files.ts";
import { join } from "../system/path.ts";
import { owning, pathsOf, privateDir, shellArgv, variablesOf } from "./limits.ts";
import type { Sandbox } from "./types.ts";

/** Codex mounts over these in each writable directory. It makes the missing ones, and if killed leaves them. */
const PLACEHOLDERS = [".git", ".agents", ".codex", ".aws"];

function tomlTable(entries: string[][]): string {
  return `{${entries.map((entry) => entry.map((text) => JSON.stringify(text)).join("=")).join(",")}}`;
}

/** Codex's own sandbox, through the `codex` at that path. */
export function codexSandbox(codex: string): Sandbox {
  return {
    name: "Codex's sandbox",
    async wrap(command, limits, context) {
      await using held = new AsyncDisposableStack();
      const { open, closed } = pathsOf(limits);
      const absent = open.flatMap((root) => PLACEHOLDERS.map((name) => join(root, name)))
        .filter((path) => !bestEffort(() => stat(path)));
      held.defer(() =>
        absent.forEach((path) => bestEffort(() => stat(path)?.isDirectory && Deno.removeSync(path)))
      );
      const filesystem = tomlTable([
        [":root", "read"],
        ...open.map((path) => [path, "write"]),
        ...closed.map((path) => [path, "read"]),
      ]);
      // Behind the proxy, even with no host allowed, a command on Linux has a loopback of its own.
      const network = `{enabled=true,domains=${tomlTable(limits.allowNet.map((host) => [host, "allow"]))}}`;
      return {
        path: codex,
        args: [
          ...["sandbox", "-P", "delegate", "-c", "features.network_proxy=true"],
          ...["-c", `permissions.delegate={filesystem=${filesystem},network=${network}}`, "--"],
          ...shellArgv(command, { ...variablesOf(limits), CODEX_HOME: codexHome(context) }),
        ],
        // An empty home has no settings and trusts no project's, so nothing can widen the profile.
        // Codex warns of a home that lies below its TMPDIR.
        env: { CODEX_HOME: privateDir(held, tempDir(context.env)), TMPDIR: limits.tempDir },
        ...owning(held),
      };
    },
  };
}
