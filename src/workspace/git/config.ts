import { homeDir } from "../../system/context.ts";
import { isInside, join } from "../../system/path.ts";
import { tryReadText } from "../../system/readable.ts";
import { decode, encode } from "../../system/text.ts";
import { findUsableRepo } from "./repo.ts";
import { GitError, unlessGitFails } from "../errors.ts";
import type { Repo } from "../types.ts";
import { repoContext, type Setting, settingsEnv } from "./context.ts";
import { git } from "./run.ts";

/** Git's configuration at one moment. */
export interface ConfigState {
  /** The config files in the order that git reads them. Reading them costs far less than asking git. */
  text: string;
  /** Git's own listing, taken only where the files include others. */
  listing?: string;
}

// The keys that name a program for `git status`, or that could hide an edit from it, with their defaults.
const DEFAULTS: [RegExp, string][] = [
  [/^filter\..*\.(clean|smudge|process)$/s, ""],
  [/^filter\..*\.required$/s, "false"],
  [/^core\.(filemode|symlinks)$/, "true"],
  [/^core\.(ignorecase|autocrlf)$/, "false"],
];

function configFiles({ commonDir, gitDir, env }: Repo): string[] {
  const { GIT_CONFIG_SYSTEM, GIT_CONFIG_NOSYSTEM, GIT_CONFIG_GLOBAL, XDG_CONFIG_HOME } = env;
  const home = homeDir(env) ?? "/";
  const user = [join(XDG_CONFIG_HOME || join(home, ".config"), "git/config"), join(home, ".gitconfig")];
  return [
    ...GIT_CONFIG_NOSYSTEM ? [] : [GIT_CONFIG_SYSTEM ?? "/etc/gitconfig"],
    ...GIT_CONFIG_GLOBAL === undefined ? user : [GIT_CONFIG_GLOBAL],
    join(commonDir, "config"),
    join(gitDir, "config.worktree"),
  ];
}

async function list(repo: Repo): Promise<string> {
  return decode(await git(repoContext(repo), ["config", "--list", "-z"]));
}

function parse(listing: string): Map<string, string> {
  return new Map(
    listing.split("\0").map((item): Setting => {
      const [key, value = "true"] = item.split(/\n(.*)/s);
      return [key, value];
    }),
  );
}

/**
 * The repository whose top is `root`, inside another's work tree. Whoever can write that tree can write its config
 * too, so its own filters, which `git status` would run outside every sandbox, are switched off.
 */
export async function findNestedRepo(root: string, outer: Repo): Promise<Repo | null> {
  const repo = await findUsableRepo(root, outer.env);
  if (repo?.root !== root) return null;
  // A submodule's config lies in the outer repository's own directory.
  if (isInside(outer.commonDir, repo.commonDir) && outer.commonDir !== repo.commonDir && !outer.isNested) {
    return repo;
  }
  const listed = await unlessGitFails(
    git(repoContext(repo), ["config", "--list", "--show-scope", "--name-only", "-z"]),
  );
  if (!listed) return null;
  const keys = Array.from(
    decode(listed).matchAll(/(?<![^\0])(?:local|worktree)\0(filter\.[^\0]*)/g),
    ([, key]) => key,
  );
  if (keys.some((key) => key.includes("\ufffd"))) return null;
  const settings = keys.map((key): Setting => [key, key.endsWith(".required") ? "false" : ""]);
  return {
    ...repo,
    isNested: true,
    env: keys.length ? { ...repo.env, ...settingsEnv(repo.env, settings) } : repo.env,
  };
}

/** Reads the configuration. */
export async function readConfig(repo: Repo): Promise<ConfigState> {
  const text = configFiles(repo).map((file) => tryReadText(file) ?? "").join("\n");
  return { text, listing: /\[include/i.test(text) ? await list(repo) : undefined };
}

/** Undefined if the configuration is as it was; else the settings that take back what would affect our calls. */
export async function restoringSettings(repo: Repo, before: ConfigState): Promise<Setting[] | undefined> {
  const now = await readConfig(repo);
  if (now.text === before.text && now.listing === before.listing) return undefined;
  const listOld = async (): Promise<string> =>
    decode(await git(repoContext(repo), ["config", "--file", "-", "--list", "-z"], [encode(before.text)]));
  const [old, current] = (await Promise.all([before.listing ?? listOld(), now.listing ?? list(repo)])).map(
    parse,
  );
  return [...new Set([...old.keys(), ...current.keys()])].flatMap((key): Setting[] => {
    const fallback = DEFAULTS.find(([pattern]) => pattern.test(key))?.[1];
    if (fallback === undefined) return [];
    if (key.includes("\ufffd")) throw new GitError("git's config has a filter whose name is not UTF-8");
    return [[key, old.get(key) ?? fallback]];
  });
}

function mentions({ listing, text }: ConfigState, setting: RegExp): boolean {
  return setting.test(listing ?? text);
}

export function ignoresCase(config: ConfigState): boolean {
  return mentions(config, /ignorecase\s*[=\n]\s*true/i);
}

/** Whether git goes by the executable bit on disk. */
export function trustsMode(config: ConfigState): boolean {
  return !mentions(config, /filemode\s*[=\n]\s*(false|no|off|0)/i);
}

export function hasFilters(config: ConfigState): boolean {
  return mentions(config, /filter[ .]/i);
}
