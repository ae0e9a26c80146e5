// Cursor takes rules only from a config directory, so a confined worker gets one of its own.
import { type Context, homeDir } from "../../system/context.ts";
import { bestEffort } from "../../system/errors.ts";
import { makePrivateDir, stat } from "../../system/files.ts";
import { join, resolve } from "../../system/path.ts";
import type { RawEvent } from "../events.ts";
import { userSettings } from "../shared/cli_files.ts";
import type { Launch, Settings } from "../types.ts";

/** A path in the user's own config directory, found as Cursor finds it. */
function userPath(name: string, { cwd, env }: Context): string {
  const [own, xdg] = [env.CURSOR_CONFIG_DIR?.trim(), env.XDG_CONFIG_HOME?.trim()];
  return resolve(cwd, own || (xdg ? join(xdg, "cursor") : join(homeDir(env) ?? "/", ".cursor")), name);
}

/** The user's own config. Throws if it cannot be read. */
export function userConfig(context: Context): RawEvent | undefined {
  return userSettings(userPath("cli-config.json", context));
}

/** Cursor looks for its chats and its login in the same directory. */
function linkUserState(home: string, context: Context): void {
  bestEffort(() => makePrivateDir(userPath("chats", context)));
  for (const [name, type] of [["chats", "junction"], ["auth.json", "file"]] as const) {
    // A later round finds the links made.
    bestEffort(() => {
      makePrivateDir(home);
      if (stat(userPath(name, context))) {
        Deno.symlinkSync(userPath(name, context), join(home, name), { type });
      }
    });
  }
}

/** A config in `home` that has the `deny` rules besides the user's own, and none of the user's approvals. */
export function ownConfig(settings: Settings, home: string, deny: string[]): Pick<Launch, "env" | "files"> {
  linkUserState(home, settings);
  const own = userConfig(settings);
  const config = {
    version: 1,
    authInfo: own?.authInfo,
    editor: { vimMode: false },
    approvalMode: "allowlist",
    autoAcceptWebSearch: settings.web ?? false,
    permissions: { allow: [], deny: deny.concat(own?.permissions?.deny ?? []) },
  };
  return {
    env: { CURSOR_CONFIG_DIR: home },
    files: { [join(home, "cli-config.json")]: JSON.stringify(config) },
  };
}
