import { catching, systemCode } from "../../system/errors.ts";
import { makePrivateDir, replaceJson, writePrivate } from "../../system/files.ts";
import { join } from "../../system/path.ts";
import type { Edit, Version } from "../edit.ts";
import { type GitPath, isUtf8, plain, toGitPath } from "../git/path.ts";
import { MANIFEST_FILE } from "./names.ts";

/** One side of a changed file. */
export interface StoredVersion {
  /** `0o100000` plus the permissions, `0o120000` for a symbolic link, `0o160000` for a whole repository. */
  mode: number;
  /** The file in the snapshot that holds the raw bytes, or the link's target. Null if they were not kept. */
  file: string | null;
  /** The bytes are git's form of the file, and may differ from what was on disk. */
  inexact?: true;
  modifiedAtMs?: number;
}

/** A changed path. A rename is stored as a deletion and an addition. */
export interface StoredEdit {
  path: string;
  /** The name's bytes in base64, where they are not UTF-8. */
  pathBase64?: string;
  /** Null where there was no file. */
  before: StoredVersion | null;
  after: StoredVersion | null;
  /** As in `Edit`. */
  ignored?: string;
  held?: true;
}

/** The content of `manifest.json`. */
export interface Manifest {
  version: 1;
  root: string;
  files: StoredEdit[];
}

/** Puts a version's bytes in `target`. False if they cannot be had. */
function keepBytes({ file, keep, read }: Version, target: string): boolean {
  if (file && keep) {
    const isForbidden = (error: unknown): boolean => systemCode(error) === "EACCES";
    return catching(
      isForbidden,
      () => ((keep === "link" ? Deno.linkSync : Deno.copyFileSync)(file, target), true),
    ) ?? false;
  }
  const bytes = read();
  if (bytes) writePrivate(target, bytes);
  return Boolean(bytes);
}

/** Writes both sides of each edit into `folder`, and then the manifest. */
export function writeSnapshot(folder: string, root: string, edits: Edit[]): Manifest {
  makePrivateDir(folder);
  const store = (version: Version | undefined, file: string, isWanted: boolean): StoredVersion | null => {
    if (!version) return null;
    const { mode, inexact, modifiedAtMs } = version;
    const isSaved = isWanted && keepBytes(version, join(folder, file));
    return { mode, file: isSaved ? file : null, inexact: inexact || undefined, modifiedAtMs };
  };
  const files = edits.map(({ path, before, after, ignored, held }, number) => ({
    path: plain(path),
    pathBase64: isUtf8(path) ? undefined : btoa(path),
    before: store(before, `${number}.before`, !held),
    after: store(after, `${number}.after`, true),
    ignored: ignored && plain(ignored),
    held: held || undefined,
  }));
  const manifest: Manifest = { version: 1, root, files };
  replaceJson(join(folder, MANIFEST_FILE), manifest);
  return manifest;
}

/** Whether the snapshot holds all of an edit's bytes. */
export function isKept({ before, after, held }: StoredEdit): boolean {
  return (held || before?.file !== null) && after?.file !== null;
}

/** A stored path as git has it. */
export function gitPathOf({ path, pathBase64 }: StoredEdit): GitPath {
  return pathBase64 ? atob(pathBase64) : toGitPath(path);
}
