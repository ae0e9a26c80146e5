import type { Context } from "../system/context.ts";
import { DelegateError } from "../system/errors.ts";
import { quote } from "../system/text.ts";
import { chooseSkills } from "./choose.ts";
import { installedSkills, readManifest } from "./manifest.ts";
import { loadPayload } from "./payload.ts";
import { planFiles } from "./plan.ts";
import { findSite, hasSkillFolder, type SiteOptions, skillOf } from "./site.ts";
import { syncFiles, type SyncReport } from "./sync.ts";

/** How skills are installed. */
export interface InstallOptions extends SiteOptions {
  /** Install every skill. */
  all?: boolean;
  /** Replace files that the user edited or that we did not write, keeping a backup. */
  force?: boolean;
}

/** What was done at a site, and to which skills. */
export interface InstallReport extends SyncReport {
  root: string;
  skills: string[];
}

/** Installs the named skills, or else those that an installed CLI can serve, and upgrades those that are there. */
export async function installSkills(
  named: string[],
  options: InstallOptions,
  context: Context,
): Promise<InstallReport> {
  const { all = false, force } = options;
  const site = findSite(options, context);
  const payload = await loadPayload(context.env);
  const manifest = readManifest(site);
  const known = Object.keys(payload.skills);
  const found = force ? known.filter((skill) => hasSkillFolder(site, skill)) : [];
  const skills = await chooseSkills(
    known,
    { named, all, installed: installedSkills(manifest), found },
    context.env,
  );
  return {
    root: site.root,
    skills,
    ...await syncFiles(site, manifest, planFiles(site, skills, payload), { force }),
  };
}

/** Removes the named skills, or else all, and with the last of them the files that they share. */
export async function uninstallSkills(
  named: string[],
  options: SiteOptions,
  context: Context,
): Promise<InstallReport> {
  const site = findSite(options, context);
  const manifest = readManifest(site);
  const installed = installedSkills(manifest);
  const unknown = named.find((name) => !installed.includes(name));
  if (unknown !== undefined) {
    throw new DelegateError(
      `${quote(unknown)} is not installed in ${site.root}, which has: ${installed.join(", ") || "none"}`,
    );
  }
  const skills = installed.filter((skill) => !named.length || named.includes(skill));
  const spare = (path: string): boolean =>
    skills.length < installed.length && !skills.includes(skillOf(path) ?? "");
  return { root: site.root, skills, ...await syncFiles(site, manifest, new Map(), { spare }) };
}
