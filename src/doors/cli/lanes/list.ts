import { configPath, isTrusted } from "../../../config/lanes/files.ts";
import { loadFleet } from "../../../config/lanes/lookup.ts";
import { CONFIG_VERSION } from "../../../config/lanes/schema.ts";
import { printable } from "../../../system/text.ts";
import { atMost } from "../../../runs/find.ts";
import { rootOf } from "./shared.ts";
import type { Call, Help, Reply } from "../command.ts";

export { placeFlags as flags } from "./shared.ts";

export const help: Help = {
  usage: "[list|check|set|remove|trust] [OPTIONS]",
  about:
    "Lists the lanes, which are named presets for --lane, and your own task types.\nEach of the other actions has its own --help.",
  example: "delegate lanes set review implementer=claude model=opus readOnly=true",
};

function entryLine(name: string, written: object, source: string): string {
  const settings = Object.entries(written).map(([key, value]) =>
    `${key}=${/^\S+$/.test(value) ? value : JSON.stringify(value)}`
  );
  return `${name} (${source})\n  ${settings.join(" ")}\n`;
}

/** The lanes and types in force for a repository. */
export async function listing(root: string | undefined): Promise<Reply> {
  const { files: [global, project], lanes, types } = loadFleet(root);
  const projectTrusted = Boolean(project && await isTrusted(project));
  const merged = (entries: typeof lanes | typeof types): object =>
    Object.fromEntries(
      [...entries].map(([name, { written, file }]) => [name, { ...written, source: file.scope }]),
    );
  const lines = (entries: typeof lanes | typeof types, prefix: string): string =>
    [...entries].map(([name, { written, file: { scope } }]) =>
      entryLine(
        prefix + name,
        written,
        scope === "project" && !projectTrusted ? "project, not trusted" : scope,
      )
    ).join("");
  const untrusted = project?.text !== undefined && !projectTrusted;
  const text = lines(lanes, "") + lines(types, "type ") ||
    `No lanes yet. Make one with:\n  ${help.example}\n`;
  return {
    value: {
      version: CONFIG_VERSION,
      globalPath: global.path,
      projectPath: root ? configPath("project", root) : null,
      globalPresent: global.text !== undefined,
      projectPresent: project?.text !== undefined,
      projectTrusted,
      lanes: merged(lanes),
      types: merged(types),
    },
    text: printable(text + (untrusted ? `\nRead ${project.path}, then: delegate lanes trust\n` : "")),
  };
}

/** `delegate lanes`. */
export async function run({ words, flags }: Call): Promise<Reply> {
  atMost(Number(words[0] === "list"), words, "use list, check, set, remove or trust");
  return await listing(await rootOf(flags.cd));
}
