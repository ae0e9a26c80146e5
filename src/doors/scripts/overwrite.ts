// Callers name the paths that the scripts write. What stands there already must be a run's, not the user's.
import { DelegateError } from "../../system/errors.ts";
import { readJson, stat } from "../../system/files.ts";
import { join } from "../../system/path.ts";
import { quote } from "../../system/text.ts";
import { withCompanion } from "./documents.ts";
import { readObservation } from "./observe.ts";
import type { RunFiles } from "./run_files.ts";

/** What a dispatch may write or remove in its run directory. */
const SCRATCH_FILES = ["report.md", "request.md", "review.diff", "template.html"];

/** An empty file, such as `mktemp` makes, holds nothing to lose. */
function refuseExisting(paths: string[]): void {
  const path = paths.find((path) => stat(path)?.isFile && stat(path)!.size);
  if (path) {
    throw new DelegateError(`${quote(path)} is no run's file, and would be replaced: give another path`);
  }
}

/** Refuses the absolute path of a response, unless it is free, holds a response, or is named by its run's observe file. */
export function checkResponsePath(
  path: string,
  observeFile: string = path.replace(/res\.json$/, "observe.json"),
): void {
  if (readJson(path)?.type === "response") return;
  if (readObservation(observeFile)?.run.response_file !== path) refuseExisting(withCompanion(path));
}

/** Refuses the paths of a dispatch that would replace a file of the user's. */
export function checkRunPaths({ response_file, observe_file, run_dir }: RunFiles): void {
  const earlier = readObservation(observe_file);
  checkResponsePath(response_file, observe_file);
  if (!earlier) refuseExisting([observe_file]);
  if (earlier?.run.run_dir !== run_dir) refuseExisting(SCRATCH_FILES.map((name) => join(run_dir, name)));
}
