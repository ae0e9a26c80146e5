import { DelegateError } from "../system/errors.ts";
import { readText, remove } from "../system/files.ts";
import { parseJson } from "../system/text.ts";
import { pruneEmptyDirs, putFile } from "./disk.ts";
import { LOCAL_DIR, locate, SHARED_DIR, type Site, skillOf } from "./site.ts";

/** Each file that we wrote, by its path in the site: its fingerprint, and whether git ignores it. */
export type Manifest = Map<string, { hash: string; local: boolean }>;

// The committed list lets a teammate upgrade. This machine's files would only make it differ between clones.
const lists = [{ dir: SHARED_DIR, local: false }, { dir: LOCAL_DIR, local: true }];

/** The list comes with the repository, so it may name nothing outside our own folders. */
function isOurPath(path: string): boolean {
  return !path.split(/[/\\]/).includes("..") && Boolean(skillOf(path) || path.startsWith(`${SHARED_DIR}/`));
}

/** What earlier installs wrote at a site. */
export function readManifest(site: Site): Manifest {
  return new Map(lists.flatMap(({ dir, local }) => {
    const file = locate(site, `${dir}/installed.json`);
    const text = readText(file);
    if (text === undefined) return [];
    const list = parseJson(text.trim());
    if (list?.format !== 1 || !list.files || !Object.keys(list.files).every(isOurPath)) {
      throw new DelegateError(
        `${file} is damaged or from a newer Delegate: restore it, or delete it and run install --force`,
        "storage",
      );
    }
    return Object.entries<string>(list.files).map(([path, hash]) => [path, { hash, local }] as const);
  }));
}

/** Records a manifest, leaving an unchanged list untouched and removing an empty one. */
export function writeManifest(site: Site, manifest: Manifest): void {
  for (const { dir, local } of lists) {
    const path = `${dir}/installed.json`;
    const file = locate(site, path);
    const files = [...manifest].filter(([, entry]) => entry.local === local).map((
      [path, { hash }],
    ) => [path, hash]);
    const text = `${JSON.stringify({ format: 1, files: Object.fromEntries(files.sort()) }, null, 2)}\n`;
    if (files.length && readText(file) !== text) putFile(file, { text });
    if (files.length || readText(file) === undefined) continue;
    remove(file);
    pruneEmptyDirs(site.root, path);
  }
}

/** The skills that a manifest has files of. */
export function installedSkills(manifest: Manifest): string[] {
  return [...new Set([...manifest.keys()].flatMap((path) => skillOf(path) ?? []))].sort();
}
