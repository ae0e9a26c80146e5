import { codexHome } from "../system/codex_home.ts";
import { tempDir } from "../system/context.ts";
import { bestEffort } from "../system/errors.ts";
import { stat } from "../system/files.ts";
import { join } from "../system/path.ts";
import { profileOptions } from "./codex_profile.ts";
import { owning, privateDir, shellArgv, variablesOf } from "./limits.ts";
import type { Sandbox } from "./types.ts";

/** Codex mounts over these in each writable directory. It makes the missing ones, and if killed leaves them. */
const PLACEHOLDERS = [".git", ".agents", ".codex", ".aws"];

/** Codex's own sandbox, through the `codex` at that path. */
export function codexSandbox(codex: string): Sandbox {
  return {
    name: "Codex's sandbox",
    async wrap(command, { cwd, policy, namespace }, context) {
      await using held = new AsyncDisposableStack();
      const absent = policy.writable.flatMap((root) => PLACEHOLDERS.map((name) => join(root, name)))
        .filter((path) => !bestEffort(() => stat(path)));
      held.defer(() =>
        absent.forEach((path) => bestEffort(() => stat(path)?.isDirectory && Deno.removeSync(path)))
      );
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
