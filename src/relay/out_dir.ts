import { attempt, messageOf, UserError } from "../system/errors.ts";
import { makePrivateDir, randomName, replaceFile, replaceJson } from "../system/files.ts";
import { ownTempDir } from "../system/own_temp.ts";
import { basename, join, resolve } from "../system/path.ts";
import { quote } from "../system/text.ts";

const ARTIFACTS = ["result.json", "final.txt", "brief.txt", "events.jsonl", "stderr.txt", "profile.json"];

/** The files that a relay writes into its out-dir. */
export function artifactPaths(outDir: string): string[] {
  return ARTIFACTS.map((name) => join(outDir, name));
}

function clear(outDir: string): void {
  for (const path of artifactPaths(outDir)) {
    if (attempt(() => Deno.lstatSync(path))) Deno.removeSync(path);
  }
}

/** Makes the out-dir ready, with no earlier run's result left in it, and returns its path. */
export function prepareOutDir(given: string | undefined, cwd: string): string {
  try {
    const time = new Date().toISOString().replace(/[:.]/g, "-");
    const outDir = given ? resolve(given) : join(
      ownTempDir("delegate-relay"),
      `${basename(cwd).slice(0, 60).toWellFormed()}-${time}-${randomName(6)}`,
    );
    makePrivateDir(outDir);
    if (given) clear(outDir);
    return outDir;
  } catch (error) {
    throw given ? new UserError(`cannot use --out-dir ${quote(given)}: ${messageOf(error)}`) : error;
  }
}

/** Publishes the final message, if there is one to keep, and then the result. */
export function publish(outDir: string, final: string | undefined, result: object): void {
  makePrivateDir(outDir);
  if (final !== undefined) replaceFile(join(outDir, "final.txt"), final);
  replaceJson(join(outDir, "result.json"), result);
}
