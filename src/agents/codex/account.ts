import { codexHome } from "../../system/codex_home.ts";
import { readJson } from "../../system/files.ts";
import { join } from "../../system/path.ts";
import { type Account, displacingKey, type ReadToml, variable } from "../shared/account.ts";
import type { WorkerEvent } from "../types.ts";

function providerAccount(name: string, provider: WorkerEvent): Account {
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
    credentials: [variable(key)],
    otherwise: "logged_out",
    fix: `Export ${key}, which provider ${name} reads.`,
  };
}

/** Where `codex exec` takes its credential from. It ignores OPENAI_API_KEY, unless a provider names that. */
export function codexAccount(readToml: ReadToml): Account {
  const config = readToml(join(codexHome(), "config.toml"));
  if (!config) return { credentials: [] };
  const name = String(config.model_provider ?? "openai");
  const provider = config.model_providers?.[name];
  if (name !== "openai" && (provider?.env_key || !provider?.requires_openai_auth)) {
    return provider ? providerAccount(name, provider) : { credentials: [] };
  }
  const file = join(codexHome(), "auth.json");
  const store = config.cli_auth_credentials_store ?? "file";
  const saved = store === "file" ? readJson(file) : undefined;
  const isApiKey = saved?.auth_mode ? saved.auth_mode === "apikey" : saved?.OPENAI_API_KEY;
  return {
    credentials: [
      { ...variable("CODEX_API_KEY"), pays: "api_key" },
      {
        source: `the ${isApiKey ? "API key" : "ChatGPT login"} in ${file}`,
        present: Boolean(isApiKey ? saved.OPENAI_API_KEY : saved?.tokens),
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

/** CODEX_API_KEY, if it pays in place of a ChatGPT login. */
export async function codexDisplacingKey(): Promise<string | undefined> {
  if (!variable("CODEX_API_KEY").present) return undefined;
  const { loadToml } = await import("../../system/toml.ts");
  return displacingKey(codexAccount((path) => loadToml(path).content));
}
