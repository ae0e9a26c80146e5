import { type Context, homeDir } from "../../system/context.ts";
import { join, resolve } from "../../system/path.ts";
import { tryReadJson } from "../../system/readable.ts";
import { type Account, variable } from "../shared/account.ts";
import { tryReadToml } from "../shared/cli_files.ts";

/** Where Grok Build takes its credential from. Unlike most CLIs, it prefers a saved login to a variable. */
export async function grokAccount({ cwd, env }: Context): Promise<Account> {
  const home = resolve(cwd, env.GROK_HOME || join(homeDir(env) ?? "/", ".grok"));
  const config = await tryReadToml(join(home, "config.toml"));
  // A model's own key or a company's login command may come first, and only a run can tell.
  if (!config || config.model || config.auth) return { credentials: [] };
  const login = join(home, "auth.json");
  return {
    credentials: [
      { source: `the login in ${login}`, present: Object.keys(tryReadJson(login) ?? {}).length > 0 },
      variable("XAI_API_KEY", env),
    ],
    otherwise: env.GROK_AUTH_PROVIDER_COMMAND === undefined ? "logged_out" : undefined,
  };
}
