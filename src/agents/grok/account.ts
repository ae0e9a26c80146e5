import { homeDir, readJson } from "../../system/files.ts";
import { join, resolve } from "../../system/path.ts";
import { type Account, type ReadToml, variable } from "../shared/account.ts";

/** Where Grok Build takes its credential from. Unlike most CLIs, it prefers a saved login to a variable. */
export function grokAccount(readToml: ReadToml): Account {
  const home = resolve(Deno.env.get("GROK_HOME") || join(homeDir() ?? "/", ".grok"));
  const config = readToml(join(home, "config.toml"));
  // A model's own key or a company's login command may come first, and only a run can tell.
  if (!config || config.model || config.auth) return { credentials: [] };
  const login = join(home, "auth.json");
  return {
    credentials: [
      { source: `the login in ${login}`, present: Object.keys(readJson(login) ?? {}).length > 0 },
      variable("XAI_API_KEY"),
    ],
    otherwise: Deno.env.has("GROK_AUTH_PROVIDER_COMMAND") ? undefined : "logged_out",
  };
}
