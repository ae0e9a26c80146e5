// The secret values that a run could come across: those in the environment, and in files.
import { isSecretVariable } from "../../confine/secret_names.ts";
import { type Env, homeDir } from "../../system/context.ts";
import { basename, join } from "../../system/path.ts";
import { ifReadable, tryListNames, tryReadText, tryStat } from "../../workspace/readable.ts";

const MAX_FILE_BYTES = 2 ** 20;

/** Where tools keep tokens as text, under the home directory. */
const TOKEN_FILES = `
  .netrc _netrc .git-credentials .config/git/credentials .config/gh/hosts.yml .config/glab-cli/config.yml
  .npmrc .yarnrc.yml .pypirc .config/pip/pip.conf .cargo/credentials.toml .gem/credentials .bundle/config
  .config/composer/auth.json .gradle/gradle.properties .m2/settings.xml .cache/huggingface/token
  .aws/credentials .config/gcloud/application_default_credentials.json .docker/config.json .kube/config
  .terraform.d/credentials.tfrc.json .vault-token .my.cnf .pgpass .ssh/id_rsa .ssh/id_ecdsa .ssh/id_ed25519
  .claude/.credentials.json .codex/auth.json .gemini/oauth_creds.json .gemini/.env .local/share/opencode/auth.json`;

const SETTINGS_FILE =
  /^(\.env(rc|[.-].+)?|.+\.env|\.(dev\.vars|flaskenv|npmrc|netrc|pypirc|yarnrc\.yml)|\.?(secrets?|credentials)(\.\w+)*|local\.settings\.json|.+\.(tfvars|pem|key))$/;
const TEMPLATE = /\.(example|sample|template|dist|defaults)\b/;

/** A name and its value, in the forms of dotenv, INI, TOML, YAML, JSON, XML and netrc. */
const SETTING =
  /(?<![\w.-])(?:([\w.-]+)["']?[ \t]*[=:](?!\/\/)|(?<=<)(\w+)>|(password)(?=[ \t]))[ \t]*(?=(?:"((?:[^"\\\n]|\\.){0,9000})"|'([^'\n]{0,9000})'|(?<=>)([^<\n]{0,9000})<|(\S{1,9000})))/g;
const IN_URL =
  /:\/\/(?:[^\s/:@]*:([^\s/@]+)|([\w-]{32,}))@|[?&;](?:password|pwd|token|access_token|api_?key|secret|sig|AccountKey|SharedAccessKey)=([^\s&;"']+)/gi;
const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY[^]{0,20000}?-----END/g;

const STAND_IN_WORD =
  /^(change|me|this|it|replace|your|my|here|not|no|a|real|dummy|fake|mock|test|example|sample|placeholder|default|local|dev|development|insecure|api|key|token|secret|password|pass|sk|x+|\d{1,3})$/i;

/** Whether masking a value would hide ordinary text: it is short, a word, a stand-in, a reference or a path. */
function isOrdinary(value: string): boolean {
  return value.length < 6 || value.length < 8 && !/\d/.test(value) ||
    /^(?:[A-Z]?[a-z]{1,12}|[A-Z]{1,12}|[\d.]{1,11}|(.)\1+|\$[{(].*|\$[A-Z_]+|<.*>|(~|\.\.?)\/.*)$/.test(
      value,
    ) ||
    value.split(/[-_. ]/).every((word) => STAND_IN_WORD.test(word)) ||
    value.startsWith("/") && tryStat(value) !== undefined;
}

/** The passwords in a text's URLs, and the lines of its private keys. */
function embeddedIn(text: string): string[] {
  return [
    ...Array.from(text.matchAll(IN_URL), ([, password, token, parameter]) => password ?? token ?? parameter),
    ...text.match(PRIVATE_KEY)?.flatMap((key) => key.replaceAll("\\n", "\n").match(/[\w+/=]{20,}/g) ?? []) ??
      [],
  ];
}

function secretsOfSetting(name: string, value: string): string[] {
  if (!isSecretVariable(name, value)) return [];
  // The rest of a URL is no secret, and says what went wrong.
  const parts = embeddedIn(value);
  return parts.length ? parts : [
    ...value.split("\n").map((line) => line.trim()),
    ...value.match(/(?<=\b(?:Bearer|Basic) )\S+/gi) ?? [],
  ];
}

function secretsOfFile(path: string): string[] {
  const text = (tryStat(path)?.size ?? Infinity) <= MAX_FILE_BYTES && tryReadText(path);
  if (!text) return [];
  // Such a file has no names, only the secret.
  if (/(token|\.key)$/.test(path) && /^\S+\s*$/.test(text)) return [text.trim()];
  if (basename(path) === ".pgpass") return text.split("\n").map((line) => line.split(":").slice(4).join(":"));
  return [
    ...embeddedIn(text),
    ...text.matchAll(SETTING).flatMap((found) => {
      const [name, value = ""] = found.slice(1).filter((part) => part !== undefined);
      return secretsOfSetting(name, value);
    }),
  ];
}

function worthMasking(values: string[]): string[] {
  return values.filter((value) => !isOrdinary(value));
}

/** The secrets in the environment, and in the user's token files. */
export function secretsOfUser(env: Env): string[] {
  const home = homeDir(env);
  const paths = home ? TOKEN_FILES.trim().split(/\s+/) : [];
  // One listing is quicker than looking for each file that is not there.
  const present = new Set(home ? ifReadable(() => tryListNames(home)) : []);
  return worthMasking([
    ...Object.entries(env).flatMap(([name, value = ""]) => secretsOfSetting(name, value)),
    ...paths.filter((path) => present.has(path.split("/")[0])).flatMap((path) =>
      secretsOfFile(join(home!, path))
    ),
  ]);
}

/** The secrets in those of `paths` that are named like a `.env` file or a key. */
export function secretsOfProject(paths: string[]): string[] {
  const holdsSettings = (name: string): boolean => SETTINGS_FILE.test(name) && !TEMPLATE.test(name);
  return worthMasking(
    [...new Set(paths)].filter((path) => holdsSettings(basename(path))).flatMap(secretsOfFile),
  );
}
