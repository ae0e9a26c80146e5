import { codexHome } from "../system/codex_home.ts";
import { tempDir } from "../system/context.ts";
import { bestEffort } from "../system/errors.ts";
import { join } from "../system/path.ts";
import { tryStat } from "../system/readable.ts";
import { profileOptions } from "./codex_profile.ts";
import { owning, privateDir, shellArgv, variablesOf } from "./command.ts";
import type { Sandbox } from "./types.ts";

/** Codex mounts over these in each writable directory. It makes the missing ones, and if killed leaves them. */
const PLACEHOLDERS = [".git", ".agents", ".codex", ".aws"];

/** Notes which of those are missing in `dirs`. The result removes the ones that have since been left empty. */
export function placeholderSweep(dirs: string[]): () => void {
  const absent = dirs.flatMap((dir) => PLACEHOLDERS.map((name) => join(dir, name))).filter((path) =>
    !tryStat(path)
  );
  return () =>
    absent.forEach((path) => tryStat(path)?.isDirectory && bestEffort(() => Deno.removeSync(path)));
}

/** Codex's own sandbox, through the `codex` at that path. */
export function codexSandbox(codex: string): Sandbox {
  return {
    name: "Codex's sandbox",
    async wrap(command, { cwd, policy, namespace }, context) {
      await using held = new AsyncDisposableStack();
      held.defer(placeholderSweep(policy.writable));
      const argv = {
        path: codex,
        args: [
          ...["sandbox", "-P", "delegate", ...profileOptions("delegate", policy), "--"],
          ...shellArgv(command, { ...variablesOf(policy), CODEX_HOME: codexHome(context) }),
        ],
      };
      return {
        ...namespace?.enter(argv, cwd) ?? argv,
        // An empty home has no settings and trusts no project's, so nothing can widen the profile.
        // Codex warns of a home that lies below its TMPDIR.
        env: { CODEX_HOME: privateDir(held, tempDir(context.env)), TMPDIR: policy.env.TMPDIR! },
        ...owning(held),
      };
    },
  };
}
