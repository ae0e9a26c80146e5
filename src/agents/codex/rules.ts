import { codexHome } from "../../system/codex_home.ts";
import { UserError } from "../../system/errors.ts";
import { homeDir, listNames, readText } from "../../system/files.ts";
import { dirname, join } from "../../system/path.ts";
import { quote } from "../../system/text.ts";

function configDirs(cwd: string): string[] {
  const projects = [cwd];
  while (dirname(projects[0]) !== projects[0]) projects.unshift(dirname(projects[0]));
  // The home directory's `.codex` is no project's, and is out of use once CODEX_HOME is set.
  return [codexHome(), ...projects.filter((dir) => dir !== homeDir()).map((dir) => join(dir, ".codex"))];
}

/** A rule allows unless it says otherwise. */
function allowsAnything(path: string): boolean {
  const rules = (readText(path) ?? "").replace(/^[ \t]*#.*/gm, "").split(/\bprefix_rule\s*\(/).slice(1);
  return rules.some((rule) => !/\bdecision\s*=\s*["'](prompt|forbidden)["']/.test(rule));
}

/** Codex runs what a saved rule allows outside its sandbox, and only `codex exec` can be told to ignore rules. */
export function refuseSavedRules(cwd: string): void {
  const found = configDirs(cwd).map((dir) => join(dir, "rules"))
    .flatMap((dir) => listNames(dir).filter((name) => name.endsWith(".rules")).map((name) => join(dir, name)))
    .find(allowsAnything);
  if (!found) return;
  throw new UserError(
    `Codex's interface would run the commands that ${quote(found)} allows outside its sandbox: ` +
      "use `delegate run --agent codex`, which ignores rules, move that file aside, " +
      "or with the user's consent pass --full-access",
  );
}
