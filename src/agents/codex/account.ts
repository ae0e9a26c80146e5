import { codexHome } from "../../system/codex_home.ts";
import type { Context, Env } from "../../system/context.ts";
import { join } from "../../system/path.ts";
import { tryReadJson } from "../../system/readable.ts";
import type { RawEvent } from "../events.ts";
import { type Account, billingWarnings, variable } from "../shared/account.ts";
import { tryReadToml } from "../shared/cli_files.ts";

function providerAccount(name: string, provider: RawEvent, env: Env): Account {
  const key = provider.env_key;
  if (key === undefined) {
    return { credentials: [{ source: `the settings of provider ${name}`, present: true }] };
  }
  // People paste the key itself here, and then it must not be shown.
  if (typeof key !== "string" || !/^([A-Z0-9_]+|\w{1,24})$/.test(key)) {
    return {
      credentials: [],
      otherwise: "logged_out",
      fix: `Set env_key of provider ${name} to a variable's name.`,
    };
  }
  return {
    credentials: [variable(key, env)],
    otherwise: "logged_out",
    fix: `Export ${key}, which provider ${name} reads.`,
  };
}

/** Where `codex exec` takes its credential from. It ignores OPENAI_API_KEY, unless a provider names that. */
export async function codexAccount(context: Context): Promise<Account> {
  const config = await tryReadToml(join(codexHome(context), "config.toml"));
  if (!config) return { credentials: [] };
  const name = String(config.model_provider ?? "openai");
  const provider = config.model_providers?.[name];
  if (name !== "openai" && (provider?.env_key || !provider?.requires_openai_auth)) {
    return provider ? providerAccount(name, provider, context.env) : { credentials: [] };
  }
  const file = join(codexHome(context), "auth.json");
  const store = config.cli_auth_credentials_store ?? "file";
  const saved = store === "file" ? tryReadJson(file) : undefined;
  const isApiKey = saved?.auth_mode ? saved.auth_mode === "apikey" : saved?.OPENAI_API_KEY;
  return {
    credentials: [
      { ...variable("CODEX_API_KEY", context.env), pays: "api_key" },
      {
        source: `the ${isApiKey ? "API key" : "ChatGPT login"} in ${file}`,
        present: Boolean(isApiKey ? saved?.OPENAI_API_KEY : saved?.tokens),
        pays: isApiKey ? "api_key" : "subscription",
      },
    ],
    otherwise: {
      args: ["login", "status"],
      loggedIn: /^(Logged in|API key configured)/m,
      loggedOut: /^Not logged in/m,
      needsHome: store !== "file",
    },
  };
}

/** The warning for a CODEX_API_KEY that pays in place of a ChatGPT login. Without one, no config is parsed. */
export async function apiKeyWarnings(context: Context): Promise<string[]> {
  return variable("CODEX_API_KEY", context.env).present ? billingWarnings(await codexAccount(context)) : [];
}
