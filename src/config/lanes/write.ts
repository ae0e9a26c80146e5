import type { Env } from "../../system/context.ts";
import { DelegateError, ifExists } from "../../system/errors.ts";
import { lstat, replaceFile } from "../../system/files.ts";
import { editJson } from "../../system/json_edit.ts";
import { dirname } from "../../system/path.ts";
import type { KeyPath } from "../document.ts";
import { type ConfigFile, trust } from "./files.ts";
import { parseConfig } from "./parse.ts";
import { CONFIG_VERSION } from "./version.ts";

const EMPTY = `{\n  "version": "${CONFIG_VERSION}",\n  "lanes": {}\n}\n`;

/** A config's text with one value set or, with undefined, removed. Its comments stay. */
export function edited(text: string | undefined, path: KeyPath, value: unknown): Promise<string> {
  return editJson(text ?? EMPTY, path, value);
}

/** Replaces a config file with valid text. A project's is then trusted, if the user has `approved` all of it. */
export async function writeConfig(
  file: ConfigFile,
  text: string,
  approved: boolean,
  env: Env,
): Promise<void> {
  await parseConfig(file.path, text);
  const folder = dirname(file.path);
  if (file.scope === "project" && [folder, file.path].some((path) => lstat(path)?.isSymlink)) {
    throw new DelegateError(
      `refusing to write through a symlink in ${folder}: make it a plain directory and file`,
    );
  }
  Deno.mkdirSync(folder, { recursive: true });
  // The user's own file may be a link into their dotfiles.
  replaceFile(ifExists(() => Deno.realPathSync(file.path)) ?? file.path, text);
  if (file.scope === "project" && approved) await trust({ ...file, text }, env);
}
