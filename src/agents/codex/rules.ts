import { codexHome } from "../../system/codex_home.ts";
import type { Context } from "../../system/context.ts";
import { DelegateError } from "../../system/errors.ts";
import { join } from "../../system/path.ts";
import { tryListNames, tryReadText } from "../../system/readable.ts";
import { quote } from "../../system/text.ts";
import { projectDirs } from "../shared/project_dirs.ts";

function configDirs(context: Context): string[] {
  return [codexHome(context), ...projectDirs(context).reverse().map((dir) => join(dir, ".codex"))];
}

/** A rule allows unless it says otherwise. */
function allowsAnything(path: string): boolean {
  const rules = (tryReadText(path) ?? "").replace(/^[ \t]*#.*/gm, "").split(/\bprefix_rule\s*\(/).slice(1);
  return rules.some((rule) => !/\bdecision\s*=\s*["'](prompt|forbidden)["']/.test(rule));
}

/** Codex runs what a saved rule allows outside its sandbox, and only `codex exec` can be told to ignore rules. */
export function refuseSavedRules(context: Context): void {
  const found = configDirs(context).map((dir) => join(dir, "rules"))
    .flatMap((dir) =>
      tryListNames(dir).filter((name) => name.endsWith(".rules")).map((name) => join(dir, name))
    )
    .find(allowsAnything);
  if (!found) return;
  throw new DelegateError(
    `Codex's interface would run the commands that ${quote(found)} allows outside its sandbox: ` +
      "use `delegate run --agent codex`, which ignores rules, move that file aside, " +
      "or with the user's consent pass --full-access",
  );
}
