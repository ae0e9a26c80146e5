import { listNames, stat } from "../../src/system/files.ts";
import { join } from "../../src/system/path.ts";

/** Text files by their path relative to `skills/`, with forward slashes. */
export type SkillFiles = Map<string, string>;

const sourceRoot = join(import.meta.dirname!, "../skill_sources");

/** Replaces each `{{name}}`. A value is inserted as it is, and a missing one is an error. */
export function fill(template: string, values: Record<string, string>, label: string): string {
  return template.replace(/\{\{(\w+)\}\}/g, (placeholder, name) => {
    if (!Object.hasOwn(values, name)) throw new Error(`${label} has no value for ${placeholder}`);
    return values[name];
  });
}

/** The `## name` sections of a file under `tools/skill_sources`, as values for `fill`. */
export function readSections(path: string): Record<string, string> {
  const sections = readSource(path).matchAll(/^## (\w+)\n(.*?)(?=^## \w+\n|(?!.))/gms);
  return Object.fromEntries(Array.from(sections, ([, name, text]) => [name, text.trim()]));
}

/**
 * One skill, from every file in a folder under `tools/skill_sources`. `main.md` becomes `SKILL.md`: under that
 * name, installers would take the source for a skill.
 */
export function renderSkill(name: string, folder: string, values: Record<string, string> = {}): SkillFiles {
  return new Map(
    listSources(folder).map((source) => {
      const file = source.slice(folder.length + 1);
      const path = `${name}/${file === "main.md" ? "SKILL.md" : file}`;
      return [path, fill(readSource(source), values, path)];
    }),
  );
}

function readSource(path: string): string {
  return Deno.readTextFileSync(join(sourceRoot, path)).replaceAll("\r\n", "\n");
}

function listSources(path: string): string[] {
  const full = join(sourceRoot, path);
  if (!stat(full)?.isDirectory) return [path];
  return listNames(full).filter((name) => !name.startsWith(".")).sort()
    .flatMap((name) => listSources(`${path}/${name}`));
}
