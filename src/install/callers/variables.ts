// Codex gives a server only the variables that its config names.
import { findCli } from "../../agents/installed.ts";
import { allAgents } from "../../agents/load.ts";
import type { Context } from "../../system/context.ts";

/** What Delegate itself reads, what any CLI needs to reach its model, and the logins of Claude Code and Codex. */
export const USUAL_VARIABLES: string[] = `
  DELEGATE_HOME DELEGATE_DEPTH DELEGATE_CHAIN XDG_CONFIG_HOME XDG_STATE_HOME XDG_DATA_HOME XDG_CACHE_HOME
  HTTPS_PROXY HTTP_PROXY NO_PROXY https_proxy http_proxy no_proxy NODE_EXTRA_CA_CERTS SSL_CERT_FILE
  ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN ANTHROPIC_BASE_URL CLAUDE_CODE_OAUTH_TOKEN CLAUDE_CONFIG_DIR
  CLAUDE_CODE_USE_BEDROCK CLAUDE_CODE_USE_VERTEX CLAUDE_CODE_USE_FOUNDRY AWS_PROFILE AWS_REGION
  CODEX_HOME CODEX_API_KEY OPENAI_API_KEY`.trim().split(/\s+/);

/** The others that Claude Code's clouds and its own settings use, where they are set. */
const IF_SET =
  /^(ANTHROPIC_|AWS_|CLOUD_ML_REGION$|GOOGLE_APPLICATION_CREDENTIALS$|DISABLE_(AUTOUPDATER|TELEMETRY)$|CLAUDE_CODE_DISABLE_)/;

/** The names of the variables that the installed CLIs log in with. */
export async function loginVariables(context: Context): Promise<string[]> {
  const installed = Object.values(await allAgents()).filter((agent) => findCli(agent, context.env));
  const own = await Promise.all(installed.map(async (agent) => {
    const { variables = [] } = await agent.footprint({ ...context, access: "write" });
    const sources = (await agent.account?.(context))?.credentials.map(({ source }) => source) ?? [];
    return [agent.homeVariable ?? [], variables, sources.filter((source) => /^\w+$/.test(source))].flat();
  }));
  return [
    ...new Set([
      ...USUAL_VARIABLES,
      ...Object.keys(context.env).filter((name) => IF_SET.test(name)),
      ...own.flat(),
    ]),
  ];
}
