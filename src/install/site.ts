import { attempt, UserError } from "../system/errors.ts";
import { stat } from "../system/files.ts";
import { basename, dirname, isInside, join } from "../system/path.ts";

/** Where skills are installed: a repository or a home directory, by its real path. */
export interface Site {
  root: string;
  global: boolean;
}

/** Where Codex and Claude Code look for skills. These and the paths below are relative to a site's root. */
export const SKILL_DIRS: string[] = [".agents/skills", ".claude/skills"];

/** What all skills share. */
export const SHARED_DIR = ".agents/delegate";

/** The part of it that belongs to this machine, and that git ignores. */
export const LOCAL_DIR = `${SHARED_DIR}/local`;

/** The skill that a path belongs to, if any. */
export function skillOf(path: string): string | undefined {
  return SKILL_DIRS.some((dir) => path.startsWith(`${dir}/`)) ? path.split("/")[2] : undefined;
}

/** Whether a site has a folder of this skill's name, for either agent. */
export function hasSkillFolder({ root }: Site, skill: string): boolean {
  return SKILL_DIRS.some((dir) => stat(join(root, dir, skill))?.isDirectory);
}

function followLinks(dir: string): string {
  const found = stat(dir);
  if (found?.isDirectory) return Deno.realPathSync(dir);
  if (found || attempt(() => Deno.lstatSync(dir))) {
    throw new UserError(`${dir} is a file or a broken link, where a directory is needed: move it away`, 1);
  }
  return join(followLinks(dirname(dir)), basename(dir));
}

/** Where a folder of the site really is, or will be. A repository's symlink may not lead us out of it. */
export function realDir({ root, global }: Site, dir: string): string {
  const real = followLinks(join(root, dir));
  if (global || isInside(root, real)) return real;
  throw new UserError(`${dir} leads out of ${root}, to ${real}: remove the link, or use --global`, 1);
}

/** Where a file of the site is, or will be. */
export function locate(site: Site, path: string): string {
  return join(realDir(site, dirname(path)), basename(path));
}
