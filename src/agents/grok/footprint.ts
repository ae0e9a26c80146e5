// What Grok Build needs of the machine: xAI, and the servers of the models that the user has defined.
import { join } from "../../system/path.ts";
import type { RawEvent } from "../events.ts";
import { tryReadToml } from "../shared/cli_files.ts";
import { homePath, ownFolder, variableNames } from "../shared/footprint.ts";
import type { Footprint, Settings } from "../types.ts";

const CONFIG = "config.toml sandbox.toml trusted_folders.toml lsp.json hooks-paths AGENTS.md " +
  "agents/ bin/ commands/ completions/ downloads/ hooks/ plugins/ rules/ skills/ workflows/";

/** Grok Build's footprint. */
export async function grokFootprint(settings: Settings): Promise<Footprint> {
  const { env } = settings;
  const home = homePath(settings, ".grok", "GROK_HOME");
  const config = await tryReadToml(join(home, "config.toml"));
  const urls = [
    ...Object.values<RawEvent>(config?.model ?? {}).map((model) => model?.base_url),
    ...Object.values(config?.endpoints ?? {}),
    ...Object.keys(env).filter((name) => /^GROK_\w*BASE_URL$/.test(name)).map((name) => env[name]),
  ].filter((url) => /^https?:/.test(url));
  // Its web tools, and a company's own login, may call any server.
  const isKnown = !settings.web && config && !config.auth && !env.GROK_AUTH_PROVIDER_COMMAND;
  return {
    ...ownFolder(home, CONFIG),
    variables: [
      "XAI_API_KEY",
      "GROK_CODE_XAI_API_KEY",
      "GROK_DEPLOYMENT_KEY",
      ...variableNames(JSON.stringify(config?.model ?? {})),
    ],
    hosts: isKnown ? ["*.x.ai", "*.grok.com", ...urls] : undefined,
  };
}
