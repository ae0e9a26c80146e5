// A baseline on disk, where it outlasts our own death.
import type { Env } from "../../system/context.ts";
import { makePrivateDir, readText, replaceFile, stat } from "../../system/files.ts";
import { join } from "../../system/path.ts";
import { parseIndex } from "../git/index.ts";
import { BACKUP_DIR } from "../snapshot/names.ts";
import { Spool } from "./spool.ts";
import type { Baseline } from "./types.ts";

const STATE_FILE = "baseline.json";

/** The spool of the backup in a run's directory. */
function backupSpool(dir: string): Spool {
  return new Spool(dir, join(dir, BACKUP_DIR, "contents"));
}

/** Begins a backup, and returns its spool. */
export function startBackup(dir: string): Spool {
  makePrivateDir(join(dir, BACKUP_DIR));
  return backupSpool(dir);
}

/** Whether a directory holds a complete backup. */
export function hasBackup(dir: string): boolean {
  return stat(join(dir, BACKUP_DIR, STATE_FILE)) !== undefined;
}

/** Completes the backup with all of a baseline that is not in its spool, but for the environment. */
export function saveBackup(baseline: Baseline): void {
  const { dir, spool } = baseline.scope;
  const text = JSON.stringify(baseline, (key, value) => {
    if (key === "env" || key === "spool") return undefined;
    if (key !== "index") {
      return value instanceof Map ? { map: [...value] } : value instanceof Set ? { set: [...value] } : value;
    }
    const { bytes, idLength, signature, modified } = value;
    return { span: spool.append(bytes), idLength, signature, modified };
  });
  replaceFile(join(dir, BACKUP_DIR, STATE_FILE), text);
}

/** The baseline that was saved in a directory. */
export function loadBackup(dir: string, env: Env): Baseline {
  const spool = backupSpool(dir);
  return JSON.parse(readText(join(dir, BACKUP_DIR, STATE_FILE))!, (key, value) => {
    if (value?.constructor !== Object) return value;
    if (key === "repo") return { ...value, env };
    if (key === "scope") return { ...value, dir, spool };
    if (key === "index") {
      const { span, idLength, signature, modified } = value;
      return { ...parseIndex(spool.read(span), idLength), signature, modified: new Date(modified) };
    }
    if ("changedAtMs" in value) {
      return spool.withCopy({ ...value, changedAtMs: value.changedAtMs ?? Infinity });
    }
    if (value.set) return new Set(value.set);
    // JSON has only null for a file that was missing.
    return value.map ? new Map(value.map.map(([key, item]: unknown[]) => [key, item ?? undefined])) : value;
  });
}
