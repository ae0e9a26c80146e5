// The callers' config files, which are the user's.
import { bestEffort, DelegateError, ifExists } from "../../system/errors.ts";
import { replaceFile, stat } from "../../system/files.ts";
import { dirname, isInside } from "../../system/path.ts";
import type { Site } from "../site.ts";
import type { FileChange } from "./types.ts";

/** A file's text with its BOM; empty if there is no file. */
export function textOf(path: string): string {
  return ifExists(() =>
    new TextDecoder("utf-8", { ignoreBOM: true, fatal: true }).decode(Deno.readFileSync(path))
  ) ?? "";
}

/** The refusal for a config that we cannot edit safely. */
export function unusable(path: string, fault: string): DelegateError {
  return new DelegateError(`${path} ${fault}: mend it, and run this again`, "conflict");
}

/** A link to the user's dotfiles is followed, but not one that leads out of a repository. */
function targetOf(path: string, { root, global }: Site): string {
  const [file, folder] = [path, dirname(path)].map((each) => ifExists(() => Deno.realPathSync(each)));
  if (global || isInside(root, file ?? folder ?? path)) return file ?? path;
  throw new DelegateError(`${path} leads out of ${root}: remove the link, or use --global`, "conflict");
}

/** Makes the changes, and gives the paths of the files that differed. */
export function writeChanges(changes: FileChange[], site: Site): string[] {
  const differing = changes.filter(({ path, text = "" }) => text !== textOf(path));
  for (const { path, text, target } of differing.map((change) => ({
    ...change,
    target: targetOf(change.path, site),
  }))) {
    const mode = stat(target)?.mode ?? (site.global ? undefined : 0o644);
    if (text === undefined && target === path) {
      Deno.removeSync(path);
      // It goes only if it is empty.
      if (!site.global && dirname(path) !== site.root) bestEffort(() => Deno.removeSync(dirname(path)));
      continue;
    }
    Deno.mkdirSync(dirname(target), { recursive: true });
    replaceFile(target, text ?? (path.endsWith(".json") ? "{}\n" : ""));
    if (mode) Deno.chmodSync(target, mode & 0o777);
  }
  return differing.map(({ path }) => path);
}
