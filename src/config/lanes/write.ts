import { applyEdits, modify } from "jsonc-parser";
import { attempt, UserError } from "../../system/errors.ts";
import { replaceFile } from "../../system/files.ts";
import { dirname } from "../../system/path.ts";
import type { KeyPath } from "../document.ts";
import { type ConfigFile, trust } from "./files.ts";
import { CONFIG_VERSION, parseConfig } from "./schema.ts";

const EMPTY = `{\n  "version": "${CONFIG_VERSION}",\n  "lanes": {}\n}\n`;

/** A config's text with one value set or, with undefined, removed. Its comments stay. */
export function edited(text: string | undefined, path: KeyPath, value: unknown): string {
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  return applyEdits(text ?? EMPTY, modify(text ?? EMPTY, path, value, { formattingOptions }));
}

/** Replaces a config file with valid text. A project's is then trusted, if the user has `approved` all of it. */
export async function writeConfig(file: ConfigFile, text: string, approved: boolean): Promise<void> {
  parseConfig(file.path, text);
  const folder = dirname(file.path);
  const isLink = (path: string): boolean | undefined => attempt(() => Deno.lstatSync(path).isSymlink);
  if (file.scope === "project" && [folder, file.path].some(isLink)) {
    throw new UserError(
      `refusing to write through a symlink in ${folder}: make it a plain directory and file`,
    );
  }
  Deno.mkdirSync(folder, { recursive: true });
  // The user's own file may be a link into their dotfiles.
  replaceFile(attempt(() => Deno.realPathSync(file.path)) ?? file.path, text);
  if (file.scope === "project" && approved) await trust({ ...file, text });
}
