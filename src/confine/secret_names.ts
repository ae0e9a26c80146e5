// Which variables and settings hold a secret, told by their name or by the shape of their value.
import type { Env } from "../system/context.ts";

/** The words that mark a secret wherever they stand in a name. */
const SECRET_WORDS =
  /(^|_)(TOKENS?|SECRETS?|PASSWORDS?|PASSWD|PASSPHRASE|CREDENTIALS?|CREDS|APIKEY|(API|ACCESS|PRIVATE|SECRET|SIGNING|ENCRYPTION|MASTER|LICENSE)_KEYS?|CONNECTION_?STRING|OP_SESSION)(_|$)/;

/** Those that do so only at its end. Some are written without a break, as in `PGPASSWORD` and `NGROK_AUTHTOKEN`. */
const SECRET_ENDINGS =
  /(TOKEN|SECRET|PASSWORD|PASSWD|(API|ACCESS|AUTH|SECRET|PRIVATE)KEY|_(KEYS?|PASS|PWD|PW|PAT|AUTH|AUTHORIZATION|AUTH_?IDENT|JWT|DSN|SALT|PEPPER|COOKIE|BEARER|WEBHOOK|WEBHOOK_URL|MNEMONIC|SEED_PHRASE))$/;

/** Secrets whose names follow no rule. */
const SECRET_NAMES = new Set([
  ...["ANTHROPIC_CUSTOM_HEADERS", "OTEL_EXPORTER_OTLP_HEADERS", "DOCKER_AUTH_CONFIG", "KUBE_CONFIG_DATA"],
  ...["BW_SESSION", "FASTLANE_SESSION", "AUTH", "AUTHORIZATION", "PASS", "JWT", "MNEMONIC"],
]);

/** Endings that make a name one about a secret: where it lies, or how it is used. */
const ABOUT_A_SECRET =
  /_(FILE|PATH|DIR|HOME|SOCK|URL|URI|ENDPOINT|HOST|NAME|TYPE|HELPER|PROVIDERS?|STORE|BACKEND|COMMAND|CMD|LENGTH|LIMIT|TTL|TIMEOUT|EXPIRY|EXPIRATION|ENABLED|MS)$/;

/** Names that the rules above would take, though their values are meant to be seen. */
const PUBLIC_NAMES =
  /(^|_)(PUBLIC|PUBLISHABLE|PUB|CACHE|SORT|PRIMARY|PARTITION|GPG)_KEYS?$|^(NEXT|EXPO|NUXT)_PUBLIC_|^GIT_CONFIG_KEY_/;

/** A switch or a count, as in `MAX_THINKING_TOKENS=8000`. */
const SWITCH = /^(true|false|yes|no|on|off|none|null|\d{1,6})$/i;

/** Values that are secrets under any name. */
const SECRET_SHAPES = [
  // A URL with a password, or with a token in place of the user.
  /:\/\/(?:[^\s/:@]*:[^\s/@]+|[\w-]{32,})@/,
  /[?&;](?:password|pwd|token|access_token|api_?key|secret|sig|AccountKey|SharedAccessKey)=[^\s&;]/i,
  /-----BEGIN [A-Z ]*PRIVATE KEY/,
  /\b(?:Bearer [\w.~+/-]{16}|authorization: *\w+ \S)/i,
  /\beyJ[\w-]{8,2000}\.eyJ[\w-]{8}/,
  // The prefixes that issuers give their tokens, so that scanners can find them.
  /(?<![\w/.-])(?:gh[pousr]_|github_pat_|glpat-|npm_(?=[A-Za-z0-9]{36})|pypi-AgE|sk-|[sr]k_(?:live|test)_|whsec_|xox[abeprs]-|xapp-|hf_(?=[A-Za-z]{30})|AIza|ya29\.|dop_v1_|dckr_pat_|hvs\.|shpat_|AGE-SECRET-KEY-)[\w-]{20}/,
  /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/,
  /https:\/\/(?:hooks\.slack\.com\/services|discord(?:app)?\.com\/api\/webhooks)\//,
];

/** Whether a variable, or a setting such as `_authToken` or `client-secret`, holds a secret. */
export function isSecretVariable(name: string, value: string): boolean {
  if (!value) return false;
  const words = name.replace(/([a-z])([A-Z])/g, "$1_$2").toUpperCase().replace(/[^A-Z0-9]+/g, "_");
  const isNamedSo = SECRET_NAMES.has(words) || SECRET_ENDINGS.test(words) ||
    (SECRET_WORDS.test(words) && !ABOUT_A_SECRET.test(words));
  const isPlain = PUBLIC_NAMES.test(words) || (SWITCH.test(value) && !/PASS|PWD/.test(words));
  return (isNamedSo && !isPlain) || SECRET_SHAPES.some((shape) => shape.test(value));
}

/** The names of an environment's secrets, but for those that are `kept`. */
export function secretNames(env: Env, kept: string[] = []): string[] {
  return Object.keys(env).filter((name) => !kept.includes(name) && isSecretVariable(name, env[name] ?? ""))
    .sort();
}
