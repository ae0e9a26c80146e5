import { homeDir, readJson } from "../system/files.ts";
import { join, resolve } from "../system/path.ts";
import type { Account, Credential } from "./account.ts";
import { claudeHome } from "./claude_settings.ts";

const CLOUDS = ["BEDROCK", "VERTEX", "FOUNDRY"].map((cloud) => `CLAUDE_CODE_USE_${cloud}`);

/** Where `claude -p` takes its credential from, when started in the current directory. */
export function claudeAccount(): Account {
  const moved = Deno.env.get("CLAUDE_CONFIG_DIR");
  const home = claudeHome();
  const settings = [".claude/settings.local.json", ".claude/settings.json", join(home, "settings.json")]
    .map((path) => ({ path: resolve(path), content: readJson(path) }));
  // A settings file's `env` replaces what the shell exported.
  const setting = (name: string, isOn: RegExp = /\S/): Credential => {
    const file = settings.find(({ content }) => content?.env?.[name] !== undefined);
    const present = isOn.test(String(file ? file.content.env[name] : Deno.env.get(name) ?? ""));
    return { source: file ? `${name} in ${file.path}` : name, present };
  };
  const helper = settings.find(({ content }) => content?.apiKeyHelper);
  const login = join(home, ".credentials.json");
  const state = resolve(moved || homeDir() || "/", ".claude.json");
  return {
    credentials: [
      ...CLOUDS.map((name) => setting(name, /^(1|true|yes|on)$/i)),
      setting("ANTHROPIC_AUTH_TOKEN"),
      setting("ANTHROPIC_API_KEY"),
      { source: `apiKeyHelper in ${helper?.path}`, present: Boolean(helper) },
      setting("CLAUDE_CODE_OAUTH_TOKEN"),
      {
        source: `the subscription in ${login}`,
        present: Boolean(readJson(login)?.claudeAiOauth?.accessToken),
      },
      { source: `the API key in ${state}`, present: Boolean(readJson(state)?.primaryApiKey) },
    ],
    otherwise: {
      args: ["auth", "status"],
      loggedIn: /"loggedIn":\s*true/,
      loggedOut: /"loggedIn":\s*false/,
      // The keychain's entry is named after the home. A CLI that has never run has none.
      needsHome: Deno.build.os === "darwin" && readJson(state) !== undefined,
    },
  };
}
