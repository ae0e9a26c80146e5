import type { Context } from "../../system/context.ts";
import { DelegateError, messageOf } from "../../system/errors.ts";
import {
  lstat,
  makePrivateDir,
  randomName,
  readJson,
  readText,
  replaceFile,
  replaceJson,
} from "../../system/files.ts";
import { ownTempDir } from "../../system/own_temp.ts";
import { basename, join, resolve } from "../../system/path.ts";
import { quote } from "../../system/text.ts";

/** The `schema` of `result.json`. */
export const RESULT_SCHEMA = "delegate-relay.result.v1";

const ARTIFACTS = ["result.json", "final.txt", "brief.txt", "events.jsonl", "stderr.txt", "profile.json"];

/** The files that a relay writes into its out-dir. */
export function artifactPaths(outDir: string): string[] {
  return ARTIFACTS.map((name) => join(outDir, name));
}

/** Removes an earlier run's files, or throws before removing any if one may be the user's. */
function clear(outDir: string, brief: string): void {
  const infoOf = (name: string): Deno.FileInfo | undefined => lstat(join(outDir, name));
  const found = ARTIFACTS.filter(infoOf);
  const result = readJson(join(outDir, "result.json"));
  // A run that was killed has no result, but every relay writes the brief and a log before its worker starts.
  const hasRun = found.includes("result.json")
    ? result?.schema === RESULT_SCHEMA
    : found.includes("brief.txt") && (found.includes("events.jsonl") || found.includes("stderr.txt"));
  const isOfRun = (name: string): boolean => {
    if (name === "final.txt") {
      return result?.finalPath !== null || readText(join(outDir, name))?.trim() === "";
    }
    return name !== "profile.json" || "disableClaudeAiConnectors" in Object(readJson(join(outDir, name)));
  };
  // The brief itself is written again as it was.
  const isBrief = (name: string): boolean => name === "brief.txt" && readText(join(outDir, name)) === brief;
  const foreign = found.filter((name) =>
    !infoOf(name)?.isFile || infoOf(name)!.size && !(hasRun && isOfRun(name)) && !isBrief(name)
  );
  if (foreign.length) {
    throw new Error(
      `no earlier run wrote its ${foreign.join(", ")}, which would be replaced: choose another directory`,
    );
  }
  for (const name of found) Deno.removeSync(join(outDir, name));
}

/** Makes the out-dir ready, with no earlier run's result left in it, and returns its path. */
export function prepareOutDir(
  given: string | undefined,
  { cwd, task }: { cwd: string; task: string },
  caller: Context,
): string {
  try {
    const time = new Date().toISOString().replace(/[:.]/g, "-");
    const outDir = given ? resolve(caller.cwd, given) : join(
      ownTempDir("delegate-relay", caller.env),
      `${basename(cwd).slice(0, 60).toWellFormed()}-${time}-${randomName(6)}`,
    );
    makePrivateDir(outDir);
    if (given) clear(outDir, task);
    return outDir;
  } catch (error) {
    throw given ? new DelegateError(`cannot use --out-dir ${quote(given)}: ${messageOf(error)}`) : error;
  }
}

/** Publishes the final message, if there is one to keep, and then the result. */
export function publish(outDir: string, final: string | undefined, result: object): void {
  makePrivateDir(outDir);
  if (final !== undefined) replaceFile(join(outDir, "final.txt"), final);
  replaceJson(join(outDir, "result.json"), result);
}
