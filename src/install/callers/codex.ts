// Codex's table for our server. No library edits TOML in place, so the table is cut out as text, and the result checked.
import type { RawEvent } from "../../agents/events.ts";
import { treeDirs } from "../../agents/shared/project_dirs.ts";
import { codexHome } from "../../system/codex_home.ts";
import type { Context } from "../../system/context.ts";
import { catching } from "../../system/errors.ts";
import { join } from "../../system/path.ts";
import type { Site } from "../site.ts";
import { textOf, unusable } from "./files.ts";
import { type CallerConfig, type FileChange, SERVER_NAME } from "./types.ts";

/** Our table or one below it, with the line end before it, up to the blank lines and comments before the next. */
const OUR_TABLE =
  /(?:\r?\n)?^[ \t]*\[\s*mcp_servers\s*\.\s*["']?delegate["']?\s*[\].].*(?:(?:\r?\n[ \t]*(?:#.*)?)*\r?\n[ \t]*[^\s[#].*)*(?:\r?\n(?![^]))?/gm;

function configPath({ root, global }: Site, context: Context): string {
  return join(global ? codexHome(context) : join(root, ".codex"), "config.toml");
}

async function load(path: string): Promise<RawEvent> {
  const { content, fault } = (await import("../../system/toml.ts")).loadToml(path);
  if (!content) throw unusable(path, fault!);
  return content;
}

async function withEntry(path: string, entry: RawEvent | undefined): Promise<FileChange[]> {
  const { parse, stringify, TomlError } = await import("smol-toml");
  const { isDeepStrictEqual } = await import("node:util");
  const [before, old] = [await load(path), textOf(path)];
  const split = ({ mcp_servers, ...others }: RawEvent): unknown[] => {
    const { [SERVER_NAME]: ours, ...servers } = mcp_servers ?? {};
    return structuredClone([ours, others, servers]);
  };
  if (isDeepStrictEqual(split(before)[0], entry)) return [];
  const rest = old.replace(OUR_TABLE, "");
  const table = entry
    ? `${rest ? "\n" : ""}${stringify({ mcp_servers: { [SERVER_NAME]: entry } }).trim()}\n`
    : "";
  const text = rest + table.replaceAll("\n", old.includes("\r\n") ? "\r\n" : "\n");
  const after = catching(
    (error) => error instanceof TomlError,
    () => parse(text.replace(/^\ufeff/, ""), { integersAsBigInt: "asNeeded" }),
  );
  if (!after || !isDeepStrictEqual(split(after), split(before).with(0, structuredClone(entry)))) {
    throw unusable(path, "does not give each MCP server a [mcp_servers.NAME] table of its own");
  }
  return [{ path, text: text || undefined }];
}

async function entryAt(path: string): Promise<RawEvent | undefined> {
  return (await load(path)).mcp_servers?.[SERVER_NAME];
}

export const codexConfig: CallerConfig = {
  entry: (site, context) => entryAt(configPath(site, context)),
  async register(site, server, variables, context) {
    const path = configPath(site, context);
    const old = await entryAt(path);
    const env_vars = [...new Set([old?.env_vars ?? [], variables].flat())];
    // The server sets its own ceiling, so one approval, which this is, serves every call.
    return await withEntry(path, { default_tools_approval_mode: "approve", ...old, ...server, env_vars });
  },
  unregister: (site, context) => withEntry(configPath(site, context), undefined),
  async obstacle(site, context) {
    const { projects } = await load(configPath({ ...site, global: true }, context));
    return site.global || projects?.[site.root]?.trust_level === "trusted"
      ? undefined
      : "Codex reads a project's config only once you trust it: open it in Codex, or use --global";
  },
};

/** How long Codex's config has it wait for one of our tools, if it says. */
export async function codexTimeLimit(context: Context): Promise<number | undefined> {
  const { loadToml } = await import("../../system/toml.ts");
  const limits = [codexHome(context), ...treeDirs(context).map((dir) => join(dir, ".codex"))]
    .map((dir) =>
      1000 * loadToml(join(dir, "config.toml")).content?.mcp_servers?.[SERVER_NAME]?.tool_timeout_sec
    )
    .filter(Boolean);
  return limits.length ? Math.min(...limits) : undefined;
}
