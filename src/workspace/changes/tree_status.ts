import { encode } from "../../system/text.ts";
import { pathIn } from "../disk.ts";
import { unlessGitFails } from "../errors.ts";
import type { GitContext } from "../git/context.ts";
import { fromBytes, plain } from "../git/path.ts";
import { git } from "../git/run.ts";
import { readStatus, type Status } from "../git/status.ts";
import { tryLstat } from "../readable.ts";

/** Git's status, with the ignored directories that it leaves out since they stand where a tracked file was. */
export async function readTreeStatus(context: GitContext): Promise<Status> {
  const status = await readStatus(context);
  const replaced = status.tracked.filter(({ code, path }) =>
    code[1] === "D" && tryLstat(pathIn(context.cwd, path))?.isDirectory
  );
  if (!replaced.length) return status;
  const input = encode(replaced.map(({ path }) => `${plain(path)}\0`).join(""));
  // It fails if none is ignored.
  const output = await unlessGitFails(git(context, ["check-ignore", "--no-index", "-z", "--stdin"], [input]));
  const found = output ? fromBytes(output).split("\0").slice(0, -1).map((path) => `${path}/`) : [];
  return { ...status, ignored: [...new Set([...status.ignored, ...found])] };
}
