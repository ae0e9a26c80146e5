// OpenCode has no sandbox, and its plan agent runs commands. Outside ours, only permission rules hold it to a level.
import type { Context, Env } from "../../system/context.ts";
import { DelegateError } from "../../system/errors.ts";
import { basename, join } from "../../system/path.ts";
import { tryListNames, tryReadText, tryStat } from "../../system/readable.ts";
import { parseJson } from "../../system/text.ts";
import type { RawEvent } from "../events.ts";
import { addedDirs } from "../shared/args.ts";
import { fileToolsOnly, isConfined } from "../shared/file_tools.ts";
import { projectDirs } from "../shared/project_dirs.ts";
import type { Launch, Settings } from "../types.ts";

export const CONFIG_FILES = ["opencode.json", "opencode.jsonc"];
/** A letter spelled as an escape could hide the key. */
const NAMES_PLUGIN = /"plugins?"(?!\s*:\s*\[\s*\])|\\u00[67]/;
/** What would run with the user's rights in a later round. */
const PROTECTED = [".git", ".git/*", "*.opencode/*", ...CONFIG_FILES.map((name) => `*${name}`)];

/** The config that the caller passes in the variable that ours must share. */
export function inheritedConfig(env: Env): RawEvent {
  const config = parseJson(env.OPENCODE_CONFIG_CONTENT?.trim() || "{}");
  if (config?.constructor === Object) return config;
  throw new DelegateError(
    "OPENCODE_CONFIG_CONTENT is not a plain JSON object: fix it, or move it to a file named by OPENCODE_CONFIG",
  );
}

/** What names a plugin of the project's. OpenCode runs those even with `--pure` and the project's config off. */
function projectPlugin(context: Context): string | undefined {
  return projectDirs(context).flatMap((dir) => [
    ...[".opencode/plugin", ".opencode/plugins"].map((name) => join(dir, name))
      .filter((path) => tryListNames(path).some((name) => /\.[jt]s$/.test(name))),
    ...CONFIG_FILES.flatMap((name) => [join(dir, name), join(dir, ".opencode", name)])
      .filter((path) => NAMES_PLUGIN.test(tryReadText(path) ?? "")),
  ])[0];
}

/** Refuses a run that could not be held to its level. */
export function checkConfinement(settings: Settings): void {
  if (settings.access === "full") return;
  inheritedConfig(settings.env);
  const plugin = isConfined(settings) && projectPlugin(settings);
  if (!plugin) return;
  throw new DelegateError(
    `OpenCode would run the plugins in ${plugin} with your rights: choose another CLI, or give it full access`,
  );
}

/** The last rule that matches wins. Nothing in the tree is allowed here, so the user's own denials stand. */
function permissions(
  settings: Settings,
  reports: boolean,
): object {
  const { access, web, isEnclosed, scratchDir } = settings;
  const outside = addedDirs(settings).map((dir) => [join(dir, "*"), "allow"]);
  // An edit is matched by its path from the repository's root.
  const own = `*/${basename(scratchDir ?? "")}`;
  const report = reports && { [`${own}/*`]: "deny", [`${own}/output.md`]: "allow", [`${own}/done`]: "allow" };
  const denied = access === "read" ? ["*"] : PROTECTED;
  return {
    // An MCP server's tools are named `server_tool`.
    "*_*": "deny",
    ...(!isEnclosed && { bash: "deny" }),
    // A subagent would have rules of its own.
    task: "deny",
    ...(!web && { webfetch: "deny", websearch: "deny" }),
    external_directory: { "*": isEnclosed ? "allow" : "deny", ...Object.fromEntries(outside) },
    edit: { ...Object.fromEntries(denied.map((path) => [path, "deny"])), ...report },
  };
}

/** What holds `agent` to the level. With `reports`, it may write to the scratch directory even when reading. */
export function confinement(
  settings: Settings,
  agent: string,
  reports: boolean = false,
): Pick<Launch, "env" | "enforcedBy" | "warnings"> {
  if (!isConfined(settings)) return { enforcedBy: null };
  const inherited = inheritedConfig(settings.env);
  // Without the project's config it would not load these.
  const rules = ["AGENTS.md", "CLAUDE.md"]
    .map((name) => projectDirs(settings).map((dir) => join(dir, name)).filter(tryStat))
    .find((paths) => paths.length) ?? [];
  const config = {
    ...inherited,
    instructions: [...inherited.instructions ?? [], ...rules],
    // Both run the project's own programs.
    formatter: false,
    lsp: false,
    experimental: { ...inherited.experimental, continue_loop_on_deny: true },
    // An agent's rules come after OPENCODE_PERMISSION, which a config can therefore override.
    agent: {
      ...inherited.agent,
      [agent]: { ...inherited.agent?.[agent], disable: false, permission: permissions(settings, reports) },
    },
  };
  return {
    env: { OPENCODE_DISABLE_PROJECT_CONFIG: "1", OPENCODE_CONFIG_CONTENT: JSON.stringify(config) },
    ...settings.access === "read"
      ? { enforcedBy: "OpenCode's deny rules" }
      : fileToolsOnly("OpenCode", settings.shellFix),
  };
}
