// Whether the place that a finding names exists.
import type { Finding } from "../../store/record.ts";
import { isInside, join, relative, resolve, sep } from "../../system/path.ts";
import { ifReadable, tryLstat } from "../../system/readable.ts";
import { unlessGitFails } from "../../workspace/errors.ts";
import { repoContext } from "../../workspace/git/context.ts";
import { plain } from "../../workspace/git/path.ts";
import { git } from "../../workspace/git/run.ts";
import { readSnapshot } from "../../workspace/snapshot/read.ts";
import type { Repo } from "../../workspace/types.ts";
import type { Subject } from "./types.ts";

function countLines(bytes: Uint8Array): number {
  return bytes.reduce((count, byte) => count + Number(byte === 10), 0) +
    Number(bytes.length > 0 && bytes.at(-1) !== 10);
}

/** How many lines a file has as it was reviewed; undefined if there is no such file. */
async function linesIn(
  path: string,
  { commit, runDir, reviewed }: Subject,
  repo: Repo,
): Promise<number | undefined> {
  const file = join(repo.root, path);
  const edit = runDir && readSnapshot(runDir).find((each) => plain(each.path) === path);
  const bytes = commit
    ? await unlessGitFails(git(repoContext(repo), ["cat-file", "blob", `${commit}:${path}`]))
    : edit
    ? edit.after?.read()
    : ifReadable(() => tryLstat(file)?.isFile ? Deno.readFileSync(file) : undefined);
  // Of a file that the change deletes, the reviewer has seen the old lines.
  return bytes ? countLines(bytes) : reviewed.files.includes(path) ? Infinity : undefined;
}

/** A finding with its path from the repository's root, and marked if its place is missing. */
export async function locate(finding: Finding, subject: Subject, repo: Repo): Promise<Finding> {
  const { file, line } = finding;
  // A diff's prefix, or the path of the copy that the reviewer worked in.
  const spellings = [
    file,
    file.replace(/^[ab]\//, ""),
    subject.reviewed.files.find((path) => file.startsWith("/") && file.endsWith(`/${path}`)),
  ];
  for (const absolute of spellings.flatMap((each) => each ? resolve(repo.root, each) : [])) {
    const path = relative(repo.root, absolute).replaceAll(sep, "/");
    const count = isInside(repo.root, absolute) && !path.includes("\0")
      ? await linesIn(path, subject, repo)
      : undefined;
    if (count !== undefined) {
      return { ...finding, file: path, ...line && (line < 1 || line > count) ? { missing: "line" } : {} };
    }
  }
  return { ...finding, missing: "file" };
}
