// The makers and resellers of models, for the CLIs that can use any of them.
import type { Settings } from "../types.ts";
import { homePath, xdgPath } from "./footprint.ts";

/** The variables that hold a provider's key, and the hosts of its API and its login. */
export interface Provider {
  keys: string[];
  hosts: string[];
}

/** Each line has a provider's id at models.dev, its keys in capitals, and its hosts. */
const TABLE = `
alibaba DASHSCOPE_API_KEY dashscope-intl.aliyuncs.com
anthropic ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN ANTHROPIC_OAUTH_TOKEN api.anthropic.com
cerebras CEREBRAS_API_KEY api.cerebras.ai
cohere COHERE_API_KEY api.cohere.com
deepinfra DEEPINFRA_API_KEY api.deepinfra.com
deepseek DEEPSEEK_API_KEY api.deepseek.com
fireworks-ai FIREWORKS_API_KEY api.fireworks.ai
github-copilot COPILOT_GITHUB_TOKEN *.githubcopilot.com api.github.com
google GEMINI_API_KEY GOOGLE_API_KEY GOOGLE_GENERATIVE_AI_API_KEY generativelanguage.googleapis.com
groq GROQ_API_KEY api.groq.com
lmstudio LMSTUDIO_API_KEY http://127.0.0.1:1234
minimax MINIMAX_API_KEY api.minimax.io
mistral MISTRAL_API_KEY api.mistral.ai
moonshotai MOONSHOT_API_KEY api.moonshot.ai
nvidia NVIDIA_API_KEY integrate.api.nvidia.com
ollama-cloud OLLAMA_API_KEY ollama.com
openai OPENAI_API_KEY api.openai.com auth.openai.com chatgpt.com
opencode OPENCODE_API_KEY opencode.ai
opencode-go OPENCODE_API_KEY opencode.ai
openrouter OPENROUTER_API_KEY openrouter.ai
togetherai TOGETHER_API_KEY api.together.xyz
vercel AI_GATEWAY_API_KEY ai-gateway.vercel.sh
xai XAI_API_KEY api.x.ai auth.x.ai
zai ZHIPU_API_KEY ZAI_API_KEY api.z.ai
zai-coding-plan ZHIPU_API_KEY api.z.ai`;

/** Keys that open more than models, by the word in a model's or a provider's name that asks for them. */
const BROAD_KEYS: Record<string, string[]> = {
  bedrock: ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "AWS_BEARER_TOKEN_BEDROCK"],
  vertex: ["GOOGLE_APPLICATION_CREDENTIALS"],
  azure: ["AZURE_API_KEY", "AZURE_OPENAI_API_KEY"],
  copilot: ["GITHUB_TOKEN", "GH_TOKEN"],
  huggingface: ["HF_TOKEN"],
};

/** The providers whose hosts are the same for everyone, by id. */
export function knownProviders(): Map<string, Provider> {
  return new Map(
    TABLE.trim().split("\n").map((line) => {
      const [id, ...words] = line.split(" ");
      const isKey = (word: string): boolean => /^[A-Z]/.test(word);
      return [id, { keys: words.filter(isKey), hosts: words.filter((word) => !isKey(word)) }];
    }),
  );
}

function asksFor({ model, options }: Settings, word: string): boolean {
  return `${options?.provider} ${model}`.includes(word);
}

/** The broad keys that the chosen model needs. */
export function broadKeys(settings: Settings): string[] {
  return Object.entries(BROAD_KEYS).flatMap(([word, keys]) => asksFor(settings, word) ? keys : []);
}

/** The keys for a CLI whose provider we cannot tell: all that serve only models. */
export function providerKeys(settings: Settings): string[] {
  return [...[...knownProviders().values()].flatMap(({ keys }) => keys), ...broadKeys(settings)];
}

/** The files from which Google's libraries take a cloud login. */
export function googleLogins(settings: Settings): string[] {
  const folder = homePath(settings, xdgPath(settings, "CONFIG", "gcloud"), "CLOUDSDK_CONFIG");
  return [
    homePath(settings, `${folder}/application_default_credentials.json`, "GOOGLE_APPLICATION_CREDENTIALS"),
  ];
}

/** The cloud logins that the chosen model needs. */
export function cloudLogins(settings: Settings): string[] {
  return [
    ...asksFor(settings, "bedrock") ? [homePath(settings, ".aws")] : [],
    ...asksFor(settings, "vertex") ? googleLogins(settings) : [],
  ];
}
