// What the Copilot CLI needs of the machine: GitHub and a token for it, or the user's own provider.
import { join } from "../../system/path.ts";
import { tryReadText } from "../../system/readable.ts";
import { homePath, keyringObstacle, ownFolder, xdgPath } from "../shared/footprint.ts";
import type { Footprint, Settings } from "../types.ts";

const CONFIG =
  "settings.json mcp-config.json lsp-config.json permissions-config.json copilot-instructions.md " +
  "agents/ extensions/ hooks/ installed-plugins/ instructions/ pkg/ skills/";
const TOKENS = ["COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GITHUB_TOKEN"];
const PROVIDER_SECRETS = ["API_KEY", "API_KEY_COMMAND", "BEARER_TOKEN", "HEADERS", "BASE_URL"];

/** The Copilot CLI's footprint. */
export function copilotFootprint(settings: Settings): Footprint {
  const { env } = settings;
  const home = homePath(settings, ".copilot", "COPILOT_HOME");
  const folder = ownFolder(home, CONFIG);
  if (env.COPILOT_PROVIDER_BASE_URL) {
    const variables = PROVIDER_SECRETS.map((name) => `COPILOT_PROVIDER_${name}`);
    return { ...folder, variables, hosts: [env.COPILOT_PROVIDER_BASE_URL] };
  }
  const token = TOKENS.find((name) => env[name]);
  const hasLogin = token || /"copilot_?tokens"/i.test(tryReadText(join(home, "config.json")) ?? "");
  const github = (env.COPILOT_GH_HOST || env.GH_HOST || "github.com").replace(/^https:\/\//, "");
  return {
    ...folder,
    variables: token ? [token] : [],
    // Its last resort is to ask `gh`.
    credentials: hasLogin ? [] : [homePath(settings, xdgPath(settings, "CONFIG", "gh"), "GH_CONFIG_DIR")],
    hosts: ["*.githubcopilot.com", github === "github.com" ? "api.github.com" : `*.${github}`],
    obstacle: hasLogin ? undefined : keyringObstacle(settings, TOKENS),
  };
}
