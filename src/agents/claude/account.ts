import type { Context } from "../../system/context.ts";
import { join, resolve } from "../../system/path.ts";
import { tryReadJson } from "../../system/readable.ts";
import type { Account, Credential } from "../shared/account.ts";
import { claudeHome, claudeStateFile } from "./settings.ts";

/** The variables that choose a cloud provider, and what its user should check when it refuses. */
const CLOUDS: Record<string, string> = {
  CLAUDE_CODE_USE_BEDROCK:
    "Check your AWS credentials (`aws sso login`), and their access to Amazon Bedrock.",
  CLAUDE_CODE_USE_VERTEX:
    "Check your Google Cloud credentials (`gcloud auth application-default login`), and their access to Vertex AI.",
  CLAUDE_CODE_USE_FOUNDRY:
    "Check ANTHROPIC_FOUNDRY_API_KEY or your Azure sign-in (`az login`), and its access to Microsoft Foundry.",
};

/** Where `claude -p` takes its credential from, when started in `cwd`. */
export function claudeAccount(context: Context): Account {
  const { cwd, env } = context;
  const home = claudeHome(context);
  const settings = [".claude/settings.local.json", ".claude/settings.json", join(home, "settings.json")]
    .map((path) => ({ path: resolve(cwd, path), content: tryReadJson(resolve(cwd, path)) }));
  // A settings file's `env` replaces what the shell exported.
  const setting = (name: string, isOn: RegExp = /\S/): Credential => {
    const file = settings.find(({ content }) => content?.env?.[name] !== undefined);
    const present = isOn.test(String(file ? file.content!.env[name] : env[name] ?? ""));
    return { source: file ? `${name} in ${file.path}` : name, present };
  };
  const helper = settings.find(({ content }) => content?.apiKeyHelper);
  const login = join(home, ".credentials.json");
  const state = claudeStateFile(context);
  const saved = tryReadJson(state);
  const clouds = Object.keys(CLOUDS).map((name) => setting(name, /^(1|true|yes|on)$/i));
  return {
    fix: Object.values(CLOUDS).find((_, at) => clouds[at].present),
    credentials: [
      ...clouds,
      setting("ANTHROPIC_AUTH_TOKEN"),
      { ...setting("ANTHROPIC_API_KEY"), pays: "api_key" },
      { source: `apiKeyHelper in ${helper?.path}`, present: Boolean(helper), pays: "api_key" },
      { ...setting("CLAUDE_CODE_OAUTH_TOKEN"), pays: "subscription" },
      {
        source: `the subscription in ${login}`,
        present: Boolean(tryReadJson(login)?.claudeAiOauth?.accessToken),
        pays: "subscription",
      },
      {
        source: "the subscription in the keychain",
        present: Deno.build.os === "darwin" && /subscription/.test(saved?.oauthAccount?.billingType),
        pays: "subscription",
      },
      { source: `the API key in ${state}`, present: Boolean(saved?.primaryApiKey) },
    ],
    otherwise: {
      args: ["auth", "status"],
      loggedIn: /"loggedIn":\s*true/,
      loggedOut: /"loggedIn":\s*false/,
      // The keychain's entry is named after the home. A CLI that has never run has none.
      needsHome: Deno.build.os === "darwin" && saved !== undefined,
    },
  };
}
