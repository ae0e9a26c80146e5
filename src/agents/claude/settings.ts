// Claude Code merges the user's and the project's settings with ours. This keeps them from undoing a level.
import { type Context, homeDir } from "../../system/context.ts";
import { asPosix, isInside, isWindows, join, resolve } from "../../system/path.ts";
import { tryReadJson, tryStat } from "../../system/readable.ts";
import type { RawEvent } from "../events.ts";
import { userSettings } from "../shared/cli_files.ts";
import { mainCheckout, treeDirs } from "../shared/project_dirs.ts";
import type { Settings } from "../types.ts";

/** Rules for tools, as a settings file has them. */
export interface Rules {
  allow?: string[];
  ask?: string[];
  deny?: string[];
}

type Place = Pick<Settings, "cwd" | "env" | "checkout">;

interface SettingsFile {
  /** What a rule's path is relative to, if it starts with one slash. */
  base: string;
  content: RawEvent | undefined;
}

/** What an untrusted project may set. Much of the rest names a program, an endpoint or a variable. */
const HARMLESS = new Set([
  ...["$schema", "permissions", "sandbox", "model", "effortLevel", "alwaysThinkingEnabled", "language"],
  ...["attribution", "includeCoAuthoredBy", "outputStyle", "respectGitignore", "cleanupPeriodDays"],
  ...["enableAllProjectMcpServers", "enabledMcpjsonServers", "disabledMcpjsonServers"],
]);

/** Likewise within `sandbox`, whose other keys can name a program or a proxy. */
const HARMLESS_SANDBOX = new Set([
  ...["enabled", "failIfUnavailable", "autoAllowBashIfSandboxed", "allowUnsandboxedCommands"],
  ...["excludedCommands", "filesystem", "credentials"],
]);

/** What widens the policy, under keys that are otherwise harmless. */
const WIDENING = [
  "sandbox.filesystem.allowRead",
  "sandbox.filesystem.allowWrite",
  "permissions.additionalDirectories",
];

/** The settings of the machine's administrator. */
export const MANAGED_FILE: string = Deno.build.os === "darwin"
  ? "/Library/Application Support/ClaudeCode/managed-settings.json"
  : isWindows
  ? "C:\\Program Files\\ClaudeCode\\managed-settings.json"
  : "/etc/claude-code/managed-settings.json";

/** Claude Code's own directory. */
export function claudeHome({ cwd, env }: Context): string {
  return resolve(cwd, env.CLAUDE_CONFIG_DIR || join(homeDir(env) ?? "/", ".claude"));
}

/** The file with its login's details, and with what it knows of each project. */
export function claudeStateFile({ cwd, env }: Context): string {
  return resolve(cwd, env.CLAUDE_CONFIG_DIR || homeDir(env) || "/", ".claude.json");
}

/** The user's own settings. Throws if they cannot be read. */
export function userFile(context: Context): SettingsFile {
  const base = claudeHome(context);
  return { base, content: userSettings(join(base, "settings.json")) };
}

function projectFiles(context: Context): SettingsFile[] {
  const { cwd, env } = context;
  // The local file counts from the top of the repository too, and in a worktree from its checkout.
  const tops = new Set([cwd, treeDirs(context).at(-1) ?? cwd, mainCheckout(context)]);
  return [
    [cwd, "settings.json"],
    ...Array.from(tops, (dir) => [dir, "settings.local.json"]),
  ].flatMap(([dir, name]) => {
    const path = join(dir, ".claude", name);
    return dir !== homeDir(env) && tryStat(path)?.size ? [{ base: cwd, content: tryReadJson(path) }] : [];
  });
}

function isTrusted(context: Place): boolean {
  const { cwd } = context;
  const state = tryReadJson(claudeStateFile(context));
  return Object.entries<RawEvent | null>(state?.projects ?? {}).some(([path, project]) =>
    project?.hasTrustDialogAccepted &&
    [cwd, context.checkout ?? mainCheckout(context)].some((dir) => isInside(resolve(cwd, path), dir))
  );
}

/** The settings of an untrusted project that could run a program or redirect the login. Headless, the CLI obeys them. */
export function untrustedSettings(context: Place): string[] {
  const names = projectFiles(context).flatMap(({ content }) => [
    ...content ? Object.keys(content).filter((name) => !HARMLESS.has(name)) : ["invalid JSON"],
    ...Object.keys(content?.sandbox ?? {}).filter((name) => !HARMLESS_SANDBOX.has(name))
      .map((name) => `sandbox.${name}`),
    ...WIDENING.filter((name) => name.split(".").reduce((value, key) => value?.[key], content)?.length),
  ]);
  return names.length && !isTrusted(context) ? [...new Set(names)] : [];
}

function rulesIn(files: SettingsFile[], kind: keyof Rules): string[] {
  return files.flatMap(({ base, content }) =>
    [content?.permissions?.[kind]].flat().filter((rule) => typeof rule === "string")
      .map((rule) => rule.replace(/^(Read|Edit|Write)\(\/(?!\/)/, (_, tool) => `${tool}(/${asPosix(base)}/`))
  );
}

function withRestrictions(own: Rules, files: SettingsFile[]): Rules {
  return { ...own, ask: rulesIn(files, "ask"), deny: [...own.deny ?? [], ...rulesIn(files, "deny")] };
}

/** `own`, with what the project forbids, for a run that does not load the project's settings. */
export function withProjectRestrictions(own: Rules, context: Context): Rules {
  const files = projectFiles(context);
  // The sandbox takes its own lists from these rules too.
  const hidden = (tool: string, list: string): string[] =>
    files.flatMap(({ content }) => content?.sandbox?.filesystem?.[list] ?? []).map(String)
      .map((path) => `${tool}(${path.startsWith("~") ? path : `/${asPosix(resolve(context.cwd, path))}`})`);
  const deny = [...own.deny ?? [], ...hidden("Read", "denyRead"), ...hidden("Edit", "denyWrite")];
  return withRestrictions({ ...own, deny }, files);
}

/** Patterns for the commands that would run outside the sandbox. Lists are merged, so ours cannot empty theirs. */
export function excludedCommands(context: Context): string[] {
  const files = [
    tryReadJson(MANAGED_FILE),
    ...[userFile(context), ...projectFiles(context)].map(({ content }) => content),
  ];
  const patterns = files.flatMap((content) => content?.sandbox?.excludedCommands ?? []).map(String);
  return [...new Set(patterns.map((pattern) => pattern.includes("*") ? pattern : `${pattern}:*`))];
}

/**
 * The arguments that set aside allow rules, if one would open a file or a host: `isReadExposed` says that no rule of
 * ours denies some hidden path. Only managed settings can, and they then set aside every other rule too, so ours and
 * those that forbid are repeated there.
 */
export function againstAllowRules(own: Rules, context: Context, isReadExposed: boolean): string[] {
  const files = [userFile(context), ...projectFiles(context)];
  const opens = rulesIn(files, "allow").some((rule) =>
    /^(\*|(Multi|Notebook)?Edit|Write|WebFetch\()/.test(rule) ||
    (isReadExposed && /^(Read|Glob|Grep)/.test(rule))
  );
  const managed = { allowManagedPermissionRulesOnly: true, permissions: withRestrictions(own, files) };
  return opens ? ["--managed-settings", JSON.stringify(managed)] : [];
}
