import { isRepoTop } from "../agents/shared/project_dirs.ts";
import { type Context, homeDir } from "../system/context.ts";
import { DelegateError } from "../system/errors.ts";
import { lstat, stat } from "../system/files.ts";
import { basename, dirname, isInside, join, resolve } from "../system/path.ts";
import { quote } from "../system/text.ts";

/** Where skills are installed: a repository or a home directory, by its real path. */
export interface Site {
  root: string;
  global: boolean;
}

/** Which site is meant. The default is the repository that the caller is in. */
export interface SiteOptions {
  dir?: string;
  global?: boolean;
}

/** Where Codex and Claude Code look for skills. These and the paths below are relative to a site's root. */
export const SKILL_DIRS: string[] = [".agents/skills", ".claude/skills"];

/** What all skills share. */
export const SHARED_DIR = ".agents/delegate";

/** The part of it that belongs to this machine, and that git ignores. */
export const LOCAL_DIR = `${SHARED_DIR}/local`;

function enclosingRepo(dir: string): string | undefined {
  if (isRepoTop(dir)) return dir;
  return dirname(dir) === dir ? undefined : enclosingRepo(dirname(dir));
}

/** The site that the options name. */
export function findSite({ dir, global = false }: SiteOptions, { cwd, env }: Context): Site {
  if (dir && global) throw new DelegateError("--dir and --global contradict each other: give one");
  const root = global ? homeDir(env) : dir ?? enclosingRepo(cwd) ?? cwd;
  if (!root) {
    throw new DelegateError("--global needs a home directory, and HOME is not set: set it, or use --dir");
  }
  if (!stat(resolve(cwd, root))?.isDirectory) {
    throw new DelegateError(`${quote(root)} is not a directory: give --dir one that exists`);
  }
  return { root: Deno.realPathSync(resolve(cwd, root)), global };
}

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
  if (found || lstat(dir)) {
    throw new DelegateError(
      `${dir} is a file or a broken link, where a directory is needed: move it away`,
      "conflict",
    );
  }
  return join(followLinks(dirname(dir)), basename(dir));
}

/** Where a folder of the site really is, or will be. A repository's symlink may not lead us out of it. */
export function realDir({ root, global }: Site, dir: string): string {
  const real = followLinks(join(root, dir));
  if (global || isInside(root, real)) return real;
  throw new DelegateError(
    `${dir} leads out of ${root}, to ${real}: remove the link, or use --global`,
    "conflict",
  );
}

/** Where a file of the site is, or will be. */
export function locate(site: Site, path: string): string {
  return join(realDir(site, dirname(path)), basename(path));
}
