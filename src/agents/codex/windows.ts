// Codex's sandbox on Windows. With none chosen, it silently turns read-only.
import { codexHome } from "../../system/codex_home.ts";
import { isInside, isWindows, join } from "../../system/path.ts";
import { warnOf } from "../../system/text.ts";
import { tryReadToml } from "../shared/cli_files.ts";
import type { Settings } from "../types.ts";

/**
 * The settings and options for the unelevated sandbox, unless the user has set up the elevated one. It can hide
 * nothing, and Codex will not start if told to. So only our store goes unhidden, and a credential stops the run.
 */
export async function forWindows(
  settings: Settings,
  privateDir: string,
): Promise<{ settings: Settings; args: string[]; warnings: string[] }> {
  const { policy } = settings;
  const isUnelevated = isWindows && policy &&
    (await tryReadToml(join(codexHome(settings), "config.toml")))?.windows?.sandbox !== "elevated";
  if (!isUnelevated) return { settings, args: [], warnings: [] };
  const store = join(privateDir, "../../../..");
  const hidden = policy.hidden.filter((path) => !isInside(store, path));
  return {
    settings: { ...settings, policy: { ...policy, hidden, readable: [] } },
    args: ["-c", 'windows.sandbox="unelevated"'],
    warnings: warnOf(
      'Set Codex up with [windows] sandbox = "elevated", or pass --allow-read. It cannot hide',
      hidden,
    ),
  };
}
