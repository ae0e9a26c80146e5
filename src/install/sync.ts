import { DelegateError } from "../system/errors.ts";
import { randomName, stat } from "../system/files.ts";
import { dirname, join } from "../system/path.ts";
import { ensureMode, hashContent, hashFile, pruneEmptyDirs, putFile } from "./disk.ts";
import { type Manifest, writeManifest } from "./manifest.ts";
import type { Plan } from "./plan.ts";
import { locate, realDir, SHARED_DIR, type Site } from "./site.ts";

/** What was done, as paths in the site. */
export interface SyncReport {
  written: string[];
  removed: string[];
  /** Files of ours that the user edited, and that were left alone. */
  kept: string[];
  /** The folder that holds what `force` replaced. */
  backup: string | null;
}

/** How far `syncFiles` may go. */
export interface SyncOptions {
  force?: boolean;
  /** Files of ours that stay although the plan does not name them. */
  spare?: (path: string) => boolean;
}

/** Saves a file of the user's, away from the skill folders, where an agent would load it. */
function backUp(site: Site, path: string, report: SyncReport): void {
  if (!report.backup) {
    const name = `${new Date().toISOString().replace(/[-:]|\..*/g, "")}-${randomName(4)}`;
    report.backup = realDir(site, `${SHARED_DIR}/backups/${name}`);
    putFile(join(report.backup, ".gitignore"), { text: "*\n" });
  }
  const [from, to] = [locate(site, path), join(report.backup, path)];
  Deno.mkdirSync(dirname(to), { recursive: true });
  if (stat(from)?.isFile) Deno.copyFileSync(from, to);
  else Deno.renameSync(from, to);
}

function refuseForeign(site: Site, paths: string[]): void {
  if (!paths.length) return;
  const more = paths.length > 3 ? ` and ${paths.length - 3} more` : "";
  throw new DelegateError(
    `nothing was installed: Delegate did not write ${paths.slice(0, 3).join(", ")}${more} in ${site.root}; ` +
      "--force replaces such files and keeps a backup",
    "conflict",
  );
}

/** Brings a site from what `manifest` records to what `plan` wants, and updates the record. */
export async function syncFiles(
  site: Site,
  manifest: Manifest,
  plan: Plan,
  { force, spare }: SyncOptions,
): Promise<SyncReport> {
  const steps = [];
  for (const [path, content] of plan) {
    const file = locate(site, path);
    steps.push({ path, file, content, wanted: await hashContent(content), found: await hashFile(file) });
  }
  // Half of ours and half of another tool's would not work as a skill, so this stops everything.
  const foreign = steps.filter(({ path, wanted, found }) => found && found !== wanted && !manifest.has(path));
  if (!force) refuseForeign(site, foreign.map(({ path }) => path));
  const wantedFiles = new Set(steps.map(({ file }) => file));
  const obsolete = [...manifest].filter(([path]) => !plan.has(path) && !spare?.(path))
    .map(([path, { hash }]) => ({ path, hash, file: locate(site, path) }));

  const report: SyncReport = { written: [], removed: [], kept: [], backup: null };
  const linkTargets = new Map<string, string>();
  try {
    for (const { path, file, content, wanted, found } of steps) {
      if (found && found !== wanted && found !== manifest.get(path)?.hash) {
        if (!force) {
          report.kept.push(path);
          continue;
        }
        backUp(site, path, report);
      }
      if (found === wanted) ensureMode(file, content);
      else {
        putFile(file, content, linkTargets.get(wanted));
        report.written.push(path);
      }
      if (content.local) linkTargets.set(wanted, file);
      manifest.set(path, { hash: wanted, local: Boolean(content.local) });
    }
    for (const { path, file, hash } of obsolete) {
      const found = wantedFiles.has(file) ? undefined : await hashFile(file);
      if (found === hash) {
        Deno.removeSync(file);
        report.removed.push(path);
      } else if (found) report.kept.push(path);
      pruneEmptyDirs(site.root, path);
      manifest.delete(path);
    }
  } finally {
    writeManifest(site, manifest);
  }
  return report;
}
