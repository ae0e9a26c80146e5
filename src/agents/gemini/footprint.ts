// What Gemini CLI needs of the machine follows from how it is logged in.
import { join } from "../../system/path.ts";
import { tryReadJsonc } from "../shared/cli_files.ts";
import { keyringObstacle, ownFolder } from "../shared/footprint.ts";
import { googleLogins } from "../shared/providers.ts";
import type { Footprint, Settings } from "../types.ts";
import { geminiHome, savedLogin } from "./login.ts";

const CONFIG = "settings.json trustedFolders.json trusted_hooks.json .env GEMINI.md " +
  "acknowledgments/ agents/ commands/ extensions/ hooks/ policies/ skills/";
const KEYS = [
  "GEMINI_API_KEY",
  "GOOGLE_API_KEY",
  "GOOGLE_CLOUD_ACCESS_TOKEN",
  "GOOGLE_APPLICATION_CREDENTIALS",
];
const BASE_URLS = ["GOOGLE_GEMINI_BASE_URL", "GOOGLE_VERTEX_BASE_URL", "CODE_ASSIST_ENDPOINT"];

/** Gemini CLI's footprint. */
export async function geminiFootprint(settings: Settings): Promise<Footprint> {
  const home = geminiHome(settings);
  const env = { ...settings.env, ...savedLogin(settings) };
  const login = (await tryReadJsonc(join(home, "settings.json")))?.security?.auth?.selectedType ??
    (env.GOOGLE_GENAI_USE_VERTEXAI === "true"
      ? "vertex-ai"
      : env.GOOGLE_GENAI_USE_GCA === "true"
      ? "oauth"
      : "key");
  const hasKey = /key|gateway/.test(login);
  const location = env.GOOGLE_CLOUD_LOCATION;
  const vertex = ["aiplatform", `${location}-aiplatform`, `aiplatform.${location}.rep`].slice(
    0,
    location ? 3 : 1,
  );
  const services = hasKey
    ? ["generativelanguage"]
    : ["oauth2", "www", "sts", "iamcredentials", ...login === "vertex-ai" ? vertex : ["cloudcode-pa"]];
  const folder = ownFolder(home, CONFIG);
  return {
    // It keeps a ripgrep there, which it runs.
    state: [home, join(home, "tmp")],
    config: [...folder.config, join(home, "tmp/bin/")],
    credentials: login === "vertex-ai" ? googleLogins(settings) : [],
    variables: [...KEYS, ...BASE_URLS, "GEMINI_CLI_CUSTOM_HEADERS"],
    hosts: [
      ...services.map((name) => `${name}.googleapis.com`),
      ...BASE_URLS.flatMap((name) => env[name] || []),
    ],
    // Its usage statistics.
    needlessHosts: ["play.googleapis.com"],
    obstacle: login === "gemini-api-key"
      ? keyringObstacle({ ...settings, env }, KEYS.slice(0, 2))
      : undefined,
  };
}
