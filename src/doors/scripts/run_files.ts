import { DAY_MS, localTime } from "../../system/calendar.ts";
import { attempt, UserError } from "../../system/errors.ts";
import { listNames, makePrivateDir, randomName, readJson, remove, stat, tempDir } from "../../system/files.ts";
import { isOwnDir } from "../../system/own_temp.ts";
import { join, resolve } from "../../system/path.ts";
import { quote } from "../../system/text.ts";
import { numberSetting } from "./script.ts";

/** A run's four paths, under the names that the scripts print. */
export interface RunFiles {
  request_file: string;
  response_file: string;
  run_dir: string;
  observe_file: string;
}

const RUN_DIR = /^delegate_.+_\d{8}_\d{6}_[A-Za-z0-9]{5}$/;

/** The directory that runs' files go to. */
function workDir(): string {
  return resolve(Deno.env.get("DELEGATE_WORK_DIR") || tempDir());
}

/** The paths that belong with a run directory. */
export function filesBeside(base: string): RunFiles {
  return {
    request_file: `${base}_req.json`,
    response_file: `${base}_res.json`,
    run_dir: base,
    observe_file: `${base}_observe.json`,
  };
}

/** Refuses a task type that could not be part of a file's name. */
export function checkTypeName(type: string): void {
  if (/^[^\x00-\x1f\x7f/\\]{1,64}$/.test(type)) return;
  throw new UserError(`invalid task type ${quote(type)}: use a short name such as chore`);
}

/** Claims the paths of a new run, by creating its directory. */
export function createRunFiles(type: string): RunFiles {
  const work = workDir();
  makePrivateDir(work);
  const stamp = localTime().replace(/[-:]/g, "").replace("T", "_");
  for (;;) {
    const base = join(work, `delegate_${type}_${stamp}_${randomName(5)}`);
    try {
      Deno.mkdirSync(base, { mode: 0o700 });
      return filesBeside(base);
    } catch (error) {
      if (!(error instanceof Deno.errors.AlreadyExists)) throw error;
    }
  }
}

/** Deletes old run directories, if the user has asked for that. Only an observe file vouches that one is ours. */
export function removeOldRuns(): void {
  const days = numberSetting("DELEGATE_RUN_RETENTION_DAYS", 0);
  if (!days) return;
  const work = workDir();
  for (const name of listNames(work).filter((name) => RUN_DIR.test(name))) {
    const path = join(work, name);
    if (Date.now() - (stat(path)?.mtime?.getTime() ?? Infinity) < (days + 1) * DAY_MS || !isOwnDir(path)) {
      continue;
    }
    const phase = attempt(() => readJson(filesBeside(path).observe_file).state.phase);
    if (phase && phase !== "running") remove(path);
  }
}
