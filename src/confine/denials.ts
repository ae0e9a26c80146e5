// What a sandbox denied, as the flags that would allow it. No sandbox reports that, so it is read from programs' errors.
import { dirname, isAbsolute, isInside, resolve } from "../system/path.ts";
import { nearestDirectory } from "../system/readable.ts";
import { shellWord } from "../system/text.ts";
import { isWithin } from "./places.ts";
import type { Policy } from "./policy.ts";
import { isAllowed } from "./proxy.ts";

/** Longer lines are content, not errors. */
const MAX_LINE_CHARS = 1000;
const MAX_LINES = 200;

const NETWORK_ERROR =
  /403 Forbidden|Forbidden - 403|_403\b|response 403|got 403|: Forbidden|403 Client Error|tunnel|ProxyError|EAI_AGAIN|ENOTFOUND|resolve host|name resolution|dns error|dial tcp|network-outbound|was blocked|sandbox blocks|Failed to (fetch|download)/i;
const HOST =
  /(?:https?:\/\/(?:[^\s/@]*@)?|(?:EAI_AGAIN|ENOTFOUND|resolve host:|network-outbound|sandbox blocks) |host='|access to \\?")([a-z0-9][a-z0-9.-]*[a-z0-9])/gi;
/** pip and cargo do not say which host they could not reach. */
const REGISTRY_ERROR =
  /connection broken by '(Proxy|NewConnection|NameResolution)Error|download of config\.json failed/;
const READ_ERROR = /Permission denied|Operation not permitted|No such file|EACCES|EPERM|ENOENT/i;
const WRITE_ERROR = /Read-only file system|EROFS|Operation not permitted/i;
/** pnpm adds nothing to packages that came from a store other than the one it is given. */
const STORE_ERROR = /currently linked from the store at \\?"(\/[^"]+)\/v\d+\\?"/;
/** A shell says this before every command, of a start-up file that exports a secret. */
const START_UP_FILE = /sh: \S+\/\.(bashrc|bash_profile|profile|zshenv): /;

/** The flag that opens a path, if the policy hides it. */
export function flagToRead(path: string, { hidden, readable, writable }: Policy): string[] {
  const place = hidden.findLast((each) => isInside(each, path));
  const exceptions = [...readable, ...writable].filter((each) => place && isInside(place, each));
  return place && !isWithin(exceptions, path) ? [`--allow-read ${shellWord(place)}`] : [];
}

function flagsForLine(line: string, policy: Policy, cwd: string): string[] {
  const hosts = NETWORK_ERROR.test(line)
    ? Array.from(line.matchAll(HOST), ([, host]) => host.toLowerCase())
    : [];
  const words = line.match(/[^\s'"`‘’:,()\\]+/g) ?? [];
  const written = (WRITE_ERROR.test(line) ? words : []).filter(isAbsolute).map((path) => resolve(path))
    // A shell names itself first.
    .filter((path) => !/^\/(usr|bin|proc|sys|dev)\//.test(path))
    .filter((path) => !isWithin([...policy.writable, ...policy.readOnly, ...policy.hidden], path));
  return [
    ...hosts.filter((host) => !isAllowed(host, policy.allowNet)).map((host) => `--allow-net ${host}`),
    ...REGISTRY_ERROR.test(line) && !policy.allowNet.length ? ["--allow-net registries"] : [],
    ...READ_ERROR.test(line) ? words.flatMap((word) => flagToRead(resolve(cwd, word), policy)) : [],
    ...[...written, ...STORE_ERROR.exec(line)?.slice(1) ?? []].map(nearestDirectory).filter((dir) =>
      dirname(dir) !== dir
    ).map((dir) => `--allow-write ${shellWord(dir)}`),
  ];
}

/** The flags for what `output` says was denied. It is plain text, or JSON whose strings hold that. */
export function flagsForDenials(output: string, policy: Policy, cwd: string): string[] {
  const errors = [NETWORK_ERROR, REGISTRY_ERROR, READ_ERROR, WRITE_ERROR, STORE_ERROR].filter((error) =>
    error.test(output)
  );
  // Most outputs name no error, and are then not worth splitting.
  if (!errors.length) return [];
  const lines = output.split(/\n|\\n|","/)
    .filter((line) =>
      line.length <= MAX_LINE_CHARS && errors.some((error) => error.test(line)) && !START_UP_FILE.test(line)
    );
  return [...new Set(lines)].slice(-MAX_LINES).flatMap((line) => flagsForLine(line, policy, cwd));
}
