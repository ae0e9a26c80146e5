// Files of settings, with their secrets taken out.
import { ifReadable, tryStat } from "../system/readable.ts";
import { decodeLossily } from "../system/user_text.ts";
import { MASK_MARKER } from "./policy.ts";
import { isSecretVariable } from "./secret_names.ts";

const MAX_SETTINGS_BYTES = 1024 ** 2;

const NAME = /(?<![\w.-])([\w.-]+)(["']?[ \t]*(?:=|:(?!\/\/|_))[ \t]*)/.source;
const QUOTED = /"(?:[^"\\]|\\[^])*"|'[^']*'/g;

const VALUES = [
  // Quoted text may go on after its quote, as a shell's does.
  /(?:"(?:[^"\\\n]|\\.)*"|'[^'\n]*')(?:\\'(?:'[^'\n]*')?|\w)*/,
  // It may span lines, unless its end is really the start of a later value.
  new RegExp(String.raw`(?:${QUOTED.source})(?![^\s#,;}\])])`),
  /[^\s{[][^\r\n]*/,
];

/** Values of other forms. Each is looked at only under a secret's name, since it may hold further settings. */
const ODD_VALUES = [
  // A list of strings.
  /\[\s*["'][^[\]{]*\]/,
  // A password that starts with a bracket, unlike an object or a list of them.
  /[[{](?![\w-]+[=:])[^\s"'[\]{}][^\s"']*/,
  // Continued lines, YAML's block, and a here-document.
  /(?:[^\s=:\\]*\\\r?\n[ \t]*)+\S*/,
  /[|>][+-]?\r?\n(?<indent>[ \t]+)[^\r\n]*(?:\r?\n\k<indent>[^\r\n]*)*/,
  /<<-?(?<end>\w+)\r?\n[^<]*?\n[ \t]*\k<end>/,
];

/** A name and its value, in dotenv, INI, shell, TOML, YAML or JSON. */
const [SETTING, ODD_SETTING] = [VALUES, ODD_VALUES]
  .map((forms) => new RegExp(`${NAME}(${forms.map(({ source }) => source).join("|")})`, "g"));
const XML_SECRET = /(<(?:password|passphrase)>|key="(?:ClearText)?Password" +value=")[^<"$]+/gi;
const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY[^]*?(-----END [A-Z ]*-----|$)/g;
const URL_LOGIN = /(:\/\/)(?:([^\s/:@]*:)(?!\$)[^\s/@]+|[\w-]{32,})@/g;
/** A value that only says where the secret comes from. */
const REFERENCE = /^(\$\{?\w+\}?|\$\(.*\))$/;

/** Takes a secret, and gives what is to stand in its place. */
type Hide = (secret: string) => string;

function maskSetting(hide: Hide, whole: string, name: string, separator: string, written: string): string {
  const quote = /^(["'])[^]*\1$/.exec(written)?.[1] ?? "";
  const value = quote ? written.slice(1, -1) : written.trimEnd();
  if (REFERENCE.test(value)) return whole;
  // A URL keeps its host, which a program needs in order to start. Bundler names a login after its host.
  const rest = value.replace(new RegExp(`://[^\\s/@]*${MASK_MARKER}@`, "g"), "://");
  if (isSecretVariable(name, rest) || /^BUNDLE_\w+__(COM|ORG|IO|NET|DEV)$/.test(name)) {
    return `${name}${separator}${quote}${hide(value)}${quote}`;
  }
  // One line may hold several settings.
  return name + separator +
    written.replace(/(?<![\w.-])([\w.-]+)(=|": *)("[^"]*"|'[^']*'|[^\s{["']+)/g, maskOnce.bind(null, hide));
}

function maskOnce(hide: Hide, whole: string, name: string, separator: string, written: string): string {
  const quote = /^["']/.exec(written)?.[0] ?? "";
  const value = quote ? written.slice(1, -1) : written;
  const isSecret = !REFERENCE.test(value) && !value.includes(MASK_MARKER) && isSecretVariable(name, value);
  return isSecret ? `${name}${separator}${quote}${hide(value)}${quote}` : whole;
}

function maskOdd(hide: Hide, whole: string, name: string, separator: string, written: string): string {
  if (!isSecretVariable(name, "any")) return whole;
  const masked = /^\[\s*["']/.test(written)
    ? written.replace(QUOTED, (item) => item[0] + hide(item.slice(1, -1)) + item[0])
    : hide(written);
  return name + separator + masked;
}

/** The text with each secret value replaced by the marker. */
export function maskSettings(text: string, hide: Hide = () => MASK_MARKER): string {
  return text.replace(PRIVATE_KEY, (key) => hide(key))
    .replace(
      URL_LOGIN,
      (login, start, user = "") => `${start}${user}${hide(login.slice(3 + user.length, -1))}@`,
    )
    .replace(XML_SECRET, (whole, start) => start + hide(whole.slice(start.length)))
    .replace(ODD_SETTING, maskOdd.bind(null, hide))
    .replace(SETTING, maskSetting.bind(null, hide));
}

/** The secret values in a text of settings, as they are written there. */
export function secretsInSettings(text: string): string[] {
  const found: string[] = [];
  maskSettings(text, (secret) => (found.push(secret), MASK_MARKER));
  return found.filter((secret) => !secret.includes(MASK_MARKER));
}

/** The text of a file of at most `limit` bytes that we can read. PowerShell saves such files as UTF-16. */
export function settingsText(path: string, limit: number): string | undefined {
  const { isFile, size = 0 } = tryStat(path) ?? {};
  return isFile && size <= limit ? ifReadable(() => decodeLossily(Deno.readFileSync(path))) : undefined;
}

/** A file's masked text; undefined if it holds no secret, or is no file of settings that we can read. */
export function maskedFile(path: string): string | undefined {
  const text = settingsText(path, MAX_SETTINGS_BYTES);
  const masked = text && maskSettings(text);
  return masked === text ? undefined : masked;
}

/** Masked text for a tool to use, which would send a masked token to its server. */
export function withoutMaskedLogins(text: string): string {
  return text.replace(new RegExp(`://[^\\s/@]*${MASK_MARKER}@`, "g"), "://")
    .split("\n").filter((line) => !line.includes(MASK_MARKER)).join("\n");
}
