// Claude Code's list of MCP servers, and its rules for what needs no approval.
import type { RawEvent } from "../../agents/events.ts";
import { claudeHome, claudeStateFile } from "../../agents/claude/settings.ts";
import type { Context } from "../../system/context.ts";
import { editJson } from "../../system/json_edit.ts";
import { join } from "../../system/path.ts";
import { parseJson } from "../../system/text.ts";
import type { Site } from "../site.ts";
import { textOf, unusable } from "./files.ts";
import { type CallerConfig, type FileChange, SERVER_NAME } from "./types.ts";

/** Items of lists, by the dotted path of each list. */
type Lists = Record<string, string[]>;

/** What would take the skill's command past the policy still needs an approval each time. */
const WIDENING = [
  "--full-access",
  "unsandboxed",
  "--setup",
  "--allow-net",
  "--allow-read",
  "--allow-write",
  "--keep-env",
];
const SKILL_COMMANDS =
  "run followup steer review status wait logs show cancel verify diff apply undo batch usage".split(" ");

function serversPath({ root, global }: Site, context: Context): string {
  return global ? claudeStateFile(context) : join(root, ".mcp.json");
}

/** Approvals are one person's, so in a project they go in the local file. */
function settingsPath({ root, global }: Site, context: Context): string {
  return global ? join(claudeHome(context), "settings.json") : join(root, ".claude/settings.local.json");
}

function contentOf(path: string, text: string): RawEvent {
  const content = text.trim() ? parseJson(text.trim()) : {};
  if (content?.constructor !== Object) throw unusable(path, "is no valid JSON object");
  return content;
}

/** Sets a value. One that is undefined goes, with each object around it that is then empty. */
async function withValue(
  { path, text = "" }: FileChange,
  keys: string[],
  value: unknown,
): Promise<FileChange> {
  const valueAt = (depth: number): RawEvent | undefined =>
    keys.slice(0, depth).reduce<RawEvent | undefined>((outer, key) => outer?.[key], contentOf(path, text));
  if (JSON.stringify(valueAt(keys.length)) === JSON.stringify(value)) return { path, text };
  let depth = keys.length;
  while (value === undefined && depth && Object.keys(valueAt(depth - 1)!).length === 1) depth--;
  return {
    path,
    text: depth ? await editJson(text.trim() ? text : "{}\n", keys.slice(0, depth), value) : undefined,
  };
}

async function withLists(path: string, lists: Lists, isAdded: boolean): Promise<FileChange> {
  let file: FileChange = { path, text: textOf(path) };
  for (const [name, ours] of Object.entries(lists)) {
    const keys = name.split(".");
    const old = keys.reduce((outer, key) => outer?.[key], contentOf(path, file.text ?? "")) ?? [];
    if (!Array.isArray(old)) throw unusable(path, `has a ${name} that is no list`);
    const items = isAdded
      ? [...old, ...ours.filter((item) => !old.includes(item))]
      : old.filter((item) => !ours.includes(item));
    if (items.length !== old.length) file = await withValue(file, keys, items.length ? items : undefined);
  }
  return file;
}

function serverRules({ global }: Site): Lists {
  return {
    "permissions.allow": [`mcp__${SERVER_NAME}`],
    ...!global && { enabledMcpjsonServers: [SERVER_NAME] },
  };
}

function skillRules({ root, global }: Site): Lists {
  const script = ".claude/skills/delegate/scripts/delegate.sh";
  const spellings = [join(root, script), global ? `~/${script}` : script];
  return {
    "permissions.allow": spellings.flatMap((path) =>
      SKILL_COMMANDS.map((command) => `Bash(bash ${path} ${command}:*)`)
    ),
    "permissions.ask": WIDENING.map((flag) => `Bash(bash *delegate.sh *${flag}*)`),
  };
}

/** The change that lets Claude Code run the `delegate` skill's commands unasked. */
export function allowSkill(site: Site, context: Context): Promise<FileChange> {
  return withLists(settingsPath(site, context), skillRules(site), true);
}

/** The change that takes that back. */
export function disallowSkill(site: Site, context: Context): Promise<FileChange> {
  return withLists(settingsPath(site, context), skillRules(site), false);
}

async function withServer(site: Site, server: object | undefined, context: Context): Promise<FileChange[]> {
  const path = serversPath(site, context);
  return [
    await withValue({ path, text: textOf(path) }, ["mcpServers", SERVER_NAME], server),
    await withLists(settingsPath(site, context), serverRules(site), Boolean(server)),
  ];
}

/** It passes its whole environment to a server. */
export const claudeConfig: CallerConfig = {
  entry: (site, context) => Promise.try(() => {
    const path = serversPath(site, context);
    return contentOf(path, textOf(path)).mcpServers?.[SERVER_NAME];
  }),
  register: async (site, server, _variables, context) =>
    withServer(site, { ...await claudeConfig.entry(site, context), ...server }, context),
  unregister: (site, context) => withServer(site, undefined, context),
};
