import { tryLstat } from "../../system/readable.ts";
import { pathIn } from "../disk.ts";
import { unlessGitFails } from "../errors.ts";
import type { GitContext } from "../git/context.ts";
import { joinPaths } from "../git/path.ts";
import { listPaths } from "../git/run.ts";
import { readStatus, type Status } from "../git/status.ts";

/** Git's status, with the ignored directories that it leaves out since they stand where a tracked file was. */
export async function readTreeStatus(context: GitContext): Promise<Status> {
  const status = await readStatus(context);
  const replaced = status.tracked.filter(({ code, path }) =>
    code[1] === "D" && tryLstat(pathIn(context.cwd, path))?.isDirectory
  );
  if (!replaced.length) return status;
  const input = joinPaths(replaced.map(({ path }) => path));
  // It fails if none is ignored.
  const paths = await unlessGitFails(
    listPaths(context, ["check-ignore", "--no-index", "-z", "--stdin"], input),
  );
  const found = paths?.map((path) => `${path}/`) ?? [];
  return { ...status, ignored: [...new Set([...status.ignored, ...found])] };
}
