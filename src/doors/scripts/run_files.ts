import { DAY_MS, localTime } from "../../system/calendar.ts";
import { type Context, tempDir } from "../../system/context.ts";
import { bestEffort, DelegateError } from "../../system/errors.ts";
import { listNames, makePrivateDir, randomName, readJson, remove, stat } from "../../system/files.ts";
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
function workDir({ cwd, env }: Context): string {
  return resolve(cwd, env.DELEGATE_WORK_DIR || tempDir(env));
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
  throw new DelegateError(`invalid task type ${quote(type)}: use a short name such as chore`);
}

/** Claims the paths of a new run, by creating its directory. */
export function createRunFiles(type: string, context: Context): RunFiles {
  const work = workDir(context);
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

/** Deletes a run directory that is older than `days`. Only an observe file vouches that it is ours. */
function removeIfOld(path: string, days: number): void {
  if (!isOwnDir(path) || Date.now() - (stat(path)?.mtime?.getTime() ?? Infinity) < (days + 1) * DAY_MS) {
    return;
  }
  const phase = readJson(filesBeside(path).observe_file)?.state?.phase;
  if (phase && phase !== "running") remove(path);
}

/** Deletes old run directories, if the user has asked for that. */
export function removeOldRuns(context: Context): void {
  const days = numberSetting("DELEGATE_RUN_RETENTION_DAYS", 0, context.env);
  if (!days) return;
  const work = workDir(context);
  const names = bestEffort(() => listNames(work)) ?? [];
  for (const name of names.filter((name) => RUN_DIR.test(name))) {
    bestEffort(() => removeIfOld(join(work, name), days));
  }
}
