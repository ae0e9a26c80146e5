// The real agent CLIs: fetched from their makers' npm packages, and pointed at a scripted model.
import { join } from "node:path";
import { SCRIPTABLE } from "../../src/doctor/self_test/model.ts";
import { exists, type Scratch } from "./scratch.ts";

const CACHE = join(import.meta.dirname!, "../../node_modules/.cache/real-clis");

interface RealCli {
  /** The maker's package, at the version that the tests were written for. */
  npm: string;
  /** The environment, and the files in the home directory, that make it talk to `url` and nothing else. */
  setUp(url: string, options: { retries: boolean }): { env: Record<string, string>; files?: object };
}

/** The CLIs by the name of their command. */
export const REAL_CLIS: Record<string, RealCli> = {
  claude: {
    npm: "@anthropic-ai/claude-code@2.1.361",
    setUp: (url, { retries }) => ({
      env: { ...SCRIPTABLE.claude.redirect(url).env, ...(!retries && { CLAUDE_CODE_MAX_RETRIES: "0" }) },
    }),
  },
  codex: {
    npm: "@openai/codex@0.183.0",
    setUp(url, { retries }) {
      const { env, files } = SCRIPTABLE.codex.redirect(url);
      const limits = retries ? "" : "request_max_retries = 0\nstream_max_retries = 0\n";
      return { env, files: { ".codex/config.toml": files![".codex/config.toml"] + limits } };
    },
  },
  opencode: {
    npm: "opencode-ai@1.19.5",
    setUp: (url) => ({
      env: {
        OPENCODE_DISABLE_AUTOUPDATE: "1",
        OPENCODE_DISABLE_MODELS_FETCH: "1",
        OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
        OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
        // At each start it fetches its plugin library.
        npm_config_registry: url,
        OPENCODE_CONFIG_CONTENT: JSON.stringify({
          model: "mock/m",
          share: "disabled",
          provider: {
            mock: {
              npm: "@ai-sdk/openai-compatible",
              options: { baseURL: `${url}/v1`, apiKey: "dummy" },
              models: { m: {} },
            },
          },
        }),
      },
    }),
  },
  grok: {
    npm: "@xai-official/grok@1.0.41",
    setUp: (url) => ({
      env: { GROK_TELEMETRY_ENABLED: "0" },
      files: {
        ".grok/config.toml": [
          "features.remote_fetch = false",
          'models.default = "m"',
          `model.m = { model = "m", base_url = "${url}/v1", api_key = "dummy" }`,
        ].join("\n"),
      },
    }),
  },
  copilot: {
    npm: "@github/copilot@1.0.102",
    setUp: (url) => ({
      env: {
        COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
        COPILOT_PROVIDER_API_KEY: "dummy",
        COPILOT_MODEL: "gpt-4.1",
        COPILOT_OFFLINE: "true",
        COPILOT_AUTO_UPDATE: "false",
      },
    }),
  },
  gemini: {
    npm: "@google/gemini-cli@0.72.0",
    setUp: (url) => ({
      env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "dummy" },
      files: {
        ".gemini/settings.json": JSON.stringify({
          security: { auth: { selectedType: "gemini-api-key" } },
          telemetry: { enabled: false },
          privacy: { usageStatisticsEnabled: false },
          general: { enableAutoUpdate: false },
        }),
      },
    }),
  },
};

/** The `node_modules` that has these npm packages. The first call fetches them, while other test files wait on a lock. */
export async function fetchPackages(...npm: string[]) {
  const directory = join(CACHE, npm.join(",").replaceAll("/", "+"));
  const complete = join(directory, "complete");
  Deno.mkdirSync(directory, { recursive: true });
  using lock = Deno.openSync(join(directory, "lock"), { create: true, write: true });
  await lock.lock(true);
  if (!exists(complete)) {
    const args = ["install", "--prefix", directory, "--no-save", "--no-audit", "--no-fund", ...npm];
    // Grok's installer would unpack it into the user's own home.
    const env = { GROK_HOME: join(directory, "home") };
    const { success, stderr } = await new Deno.Command("npm", { args, cwd: directory, env }).output();
    if (!success) throw new Error(`npm could not fetch ${npm}:\n${new TextDecoder().decode(stderr)}`);
    Deno.writeTextFileSync(complete, "");
  }
  return join(directory, "node_modules");
}

/** The path of a CLI's command. */
export async function fetchCli(name: string, version?: string) {
  const npm = version ? REAL_CLIS[name].npm.replace(/[^@]+$/, version) : REAL_CLIS[name].npm;
  return join(await fetchPackages(npm), ".bin", name);
}

/**
 * Puts a real CLI on a scratch PATH, talking to `model`, and returns its path. It gives up at the first HTTP
 * error unless `retries` leaves it its own defaults.
 *
 *     await using scratch = new Scratch();
 *     await using model = new ModelServer([{ text: "Done." }]);
 *     await useRealCli(scratch, "codex", model);
 *     await scratch.run("relay", ["--implementer", "codex"], { stdin: "Say done." });
 */
export async function useRealCli(
  scratch: Scratch,
  name: string,
  model: { url: string },
  { retries = false, version = undefined as string | undefined } = {},
) {
  const { env, files = {} } = REAL_CLIS[name].setUp(model.url, { retries });
  Object.assign(scratch.env, env);
  for (const [path, content] of Object.entries(files)) scratch.write(`../home/${path}`, content);
  const command = join(scratch.bin, name);
  Deno.symlinkSync(await fetchCli(name, version), command);
  return command;
}
