// `deno task generate`: writes every skills/<name>/ folder from its sources, the plugin, and the docs' support table.
import { pruneEmptyDirs, putFile } from "../src/install/disk.ts";
import { committedScripts } from "../src/install/shims.ts";
import { remove } from "../src/system/files.ts";
import { join } from "../src/system/path.ts";
import { checkout, readSkillFiles } from "./checkout.ts";
import { pluginFiles } from "./plugin.ts";
import { renderSkills } from "./skills.ts";
import { supportPage, withSupportTable } from "./support_table.ts";

/** What skills/ should hold, by path below it: the rendered text, and each skill's shims. */
export function generatedFiles(): Map<string, string> {
  const files = new Map(renderSkills());
  for (const skill of new Set([...files.keys()].map((path) => path.split("/")[0]))) {
    for (const [name, text] of committedScripts(skill)) files.set(`${skill}/scripts/${name}`, text);
  }
  return files;
}

if (import.meta.main) {
  Deno.writeTextFileSync(supportPage, withSupportTable(Deno.readTextFileSync(supportPage)));
  remove(join(checkout, "plugin"));
  for (const [path, text] of pluginFiles()) {
    putFile(join(checkout, path), { text, executable: text.startsWith("#!") });
  }
  const dir = join(checkout, "skills");
  const [wanted, found] = [generatedFiles(), readSkillFiles()];
  for (const [path, text] of wanted) {
    if (found.get(path) !== text) putFile(join(dir, path), { text, executable: text.startsWith("#!") });
  }
  for (const path of found.keys()) {
    if (wanted.has(path)) continue;
    Deno.removeSync(join(dir, path));
    pruneEmptyDirs(dir, path);
  }
}
