// What the user's or the project's settings keep Claude Code or Codex from reading. No other worker may read it either.
import type { PathPattern } from "../confine/glob.ts";
import { codexHome } from "../system/codex_home.ts";
import { type Context, homeDir } from "../system/context.ts";
import { join } from "../system/path.ts";
import { tryReadJson, tryReadText } from "../system/readable.ts";
import { claudeHome, MANAGED_FILE } from "./claude/settings.ts";
import type { RawEvent } from "./events.ts";
import { tryReadToml } from "./shared/cli_files.ts";
import { mainCheckout, treeDirs } from "./shared/project_dirs.ts";

function texts(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === "string");
}

/** A path that is absolute, starts from the home, or else from `base`. */
function from(base: string, path: string, { env }: Context): PathPattern {
  if (/^~(\/|$)/.test(path)) return { base: homeDir(env) ?? "/", pattern: path.slice(1) };
  return { base: path.startsWith("/") ? "/" : base, pattern: path };
}

/** `base` is what the file's own paths start from, and `dirs` what a rule's relative path may. */
function claudePatterns(path: string, base: string, dirs: string[], context: Context): PathPattern[] {
  const { permissions, sandbox } = tryReadJson(path) ?? {};
  const rules = texts(permissions?.deny).flatMap((rule) => /^Read\((.+)\)$/s.exec(rule)?.[1] ?? []);
  const credentials = [sandbox?.credentials?.files].flat().map((file) => file?.path);
  return [
    ...rules.flatMap((rule) => {
      if (/^\/(?!\/)/.test(rule)) return [{ base, pattern: rule }];
      // As in gitignore, a bare name matches at any depth.
      const pattern = /^~|\/./.test(rule) ? rule : `**/${rule}`;
      return dirs.map((dir) => from(dir, pattern, context));
    }),
    ...[...texts(sandbox?.filesystem?.denyRead), ...texts(credentials)].map((each) =>
      from(base, each, context)
    ),
  ];
}

async function codexPatterns(paths: string[], root: string, context: Context): Promise<PathPattern[]> {
  const matters = paths.some((path) => /["'](deny|none)["']|deny_read/.test(tryReadText(path) ?? ""));
  const layers = matters ? await Promise.all(paths.map(async (path) => await tryReadToml(path) ?? {})) : [];
  const isDenied = (access: unknown): boolean => access === "deny" || access === "none";
  // The profiles in force: the default ones, and those that they extend.
  const names = new Set(layers.flatMap((layer) => texts(layer.default_permissions)));
  const profiles: RawEvent[] = [];
  for (const name of names) {
    for (const profile of layers.flatMap((layer) => layer.permissions?.[name] ?? [])) {
      profiles.push(profile);
      texts(profile.extends).forEach((parent) => names.add(parent));
    }
  }
  const entries = profiles.flatMap(({ filesystem }) => Object.entries<RawEvent>(filesystem ?? {}));
  return [
    ...layers.flatMap((layer) => texts(layer.permissions?.filesystem?.deny_read)),
    ...entries.flatMap(([key, access]) => {
      const start = /^:(workspace|project)_roots$/.test(key) ? "." : key;
      if (start.startsWith(":")) return [];
      if (typeof access !== "object") return isDenied(access) ? [start] : [];
      return Object.keys(access).filter((below) => isDenied(access[below])).map((below) =>
        `${start}/${below}`
      );
    }),
  ].map((path) => from(root, path, context));
}

/** The patterns of what is denied. A project need not be trusted in order to forbid something. */
export async function deniedPatterns(context: Context, checkout?: string): Promise<PathPattern[]> {
  const dirs = treeDirs(context);
  const root = dirs.at(-1) ?? context.cwd;
  const home = claudeHome(context);
  const starts = [...new Set([context.cwd, root])];
  const codexFiles = [
    "/etc/codex/requirements.toml",
    ...["/etc/codex", codexHome(context), ...dirs.map((dir) => join(dir, ".codex"))].map((dir) =>
      join(dir, "config.toml")
    ),
  ];
  // A worktree lacks its checkout's ignored settings.
  const projects = [...dirs.map((dir) => [dir, dir]), [checkout ?? mainCheckout(context), root]];
  return [
    ...claudePatterns(MANAGED_FILE, root, starts, context),
    ...claudePatterns(join(home, "settings.json"), home, starts, context),
    ...projects.filter(([dir], at) => at < dirs.length || !dirs.includes(dir)).flatMap(([dir, base]) =>
      ["settings.json", "settings.local.json"].flatMap((name) =>
        claudePatterns(join(dir, ".claude", name), base, [base], context)
      )
    ),
    ...await codexPatterns(codexFiles, root, context),
  ];
}
