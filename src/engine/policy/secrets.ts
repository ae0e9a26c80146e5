// The files that a program may not read, or sees masked.
import { deniedPatterns } from "../../agents/denied_paths.ts";
import {
  cliLogins,
  credentialPlaces,
  projectFileKind,
  registryLogins,
  settingsPlaces,
} from "../../confine/credential_places.ts";
import { expandPatterns } from "../../confine/glob.ts";
import { maskedFile, withoutMaskedLogins } from "../../confine/masks.ts";
import { looseFiles, pathsIn, placeFinder, realPaths, spellingOf } from "../../confine/places.ts";
import type { Policy } from "../../confine/policy.ts";
import { allStores, privateDirsOf } from "../../store/location.ts";
import type { Context } from "../../system/context.ts";
import { replaceFile } from "../../system/files.ts";
import { basename, isInside, join } from "../../system/path.ts";
import { directoryKind, isManifest } from "../../workspace/directory_kinds.ts";
import type { Subject } from "./subject.ts";

/** Whether a path was opened to the program. */
type IsOpened = (path: string) => boolean;

/** The user's credentials. A file of settings gets a copy in `spare` without them, where its tool can be told of one. */
export function userSecrets(
  { role, agent, context: { env } }: Subject,
  isOpened: IsOpened,
  spare: string,
): Pick<Policy, "hidden" | "env"> {
  const find = placeFinder(env);
  const { [agent ?? ""]: own = [], ...others } = cliLogins();
  const ownLogin = find(own);
  const hidden = find([
    ...credentialPlaces(),
    ...role === "setup" ? [] : registryLogins(),
    ...Object.values(others).flat(),
  ])
    .filter((path) => !ownLogin.includes(path));
  const copies: Record<string, string> = {};
  for (const { place, variable, isForRegistry } of settingsPlaces()) {
    for (const path of isForRegistry && role === "setup" ? [] : find([place])) {
      const text = isOpened(path) ? undefined : maskedFile(path);
      if (text === undefined) continue;
      hidden.push(path);
      if (!variable) continue;
      const name = spellingOf(variable, env);
      replaceFile(copies[name] = join(spare, variable.toLowerCase()), withoutMaskedLogins(text));
    }
  }
  return { hidden, env: copies };
}

/** The project's untracked secrets. Tests that skip without its settings and keys would pass, so only a worker loses those. */
export function projectSecrets(
  { role, root, repo, checkout, facts }: Subject,
  isOpened: IsOpened,
): Pick<Policy, "hidden" | "masks"> {
  const loose = looseFiles(facts.loosePaths);
  const found: Pick<Policy, "hidden" | "masks"> = { hidden: [], masks: [] };
  if (role === "setup") return found;
  for (
    const path of new Set([...loose, ...repo ? [] : pathsIn(root), ...checkout ? pathsIn(checkout) : []])
  ) {
    const kind = projectFileKind(path);
    if (!kind || (role === "checks" && kind !== "registry")) continue;
    const [real] = realPaths([path]);
    if (!real || isOpened(real)) continue;
    const text = kind === "key" ? undefined : maskedFile(real);
    if (text !== undefined && facts.isPrivate && isInside(root, real)) {
      if (!found.masks.some((mask) => mask.path === real)) found.masks.push({ path: real, text });
    } else if (kind === "key" || text !== undefined) found.hidden.push(real);
  }
  return found;
}

/** What the settings of Claude Code and Codex deny. Rules also serve to spare a model bulk, which a check still needs. */
export async function deniedBySettings(
  { role, root, cwd, checkout, context: { env } }: Pick<
    Subject,
    "role" | "root" | "cwd" | "checkout" | "context"
  >,
): Promise<string[]> {
  const isNeeded = (path: string): boolean =>
    role !== "worker" &&
    (isInside(root, path)
      ? Boolean(projectFileKind(path) || directoryKind(basename(path)) || isManifest(basename(path)))
      : role === "setup" && projectFileKind(path) === "registry");
  const denied = expandPatterns(await deniedPatterns({ cwd, env }, checkout), root);
  const originals = checkout ? expandPatterns(await deniedPatterns({ cwd: checkout, env }), checkout) : [];
  return realPaths([...denied, ...originals.filter((path) => path !== checkout && isInside(checkout!, path))])
    // Settings that deny all and then list what is allowed are not ours to repeat.
    .filter((path) => !isInside(path, root) && !isNeeded(path));
}

/** What no worker in `root` may read, for those who would send it a file's content past its sandbox. */
export async function hiddenFromWorkers(root: string, context: Context): Promise<string[]> {
  const places = [
    credentialPlaces(),
    registryLogins(),
    settingsPlaces().map(({ place }) => place),
    ...Object.values(cliLogins()),
  ];
  return [
    ...placeFinder(context.env)(places.flat()),
    ...await deniedBySettings({ role: "worker", root, cwd: root, context }),
    ...realPaths(allStores(context)).flatMap(privateDirsOf).filter((dir) => !isInside(dir, root)),
  ];
}
