import type { Env } from "../../system/context.ts";
import { makeScratchDir, writePrivate } from "../../system/files.ts";
import { join } from "../../system/path.ts";
import { encode } from "../../system/text.ts";
import { gitMode } from "../file_state.ts";
import { isolatedContext, settingsEnv } from "../git/context.ts";
import { fromBytes, type GitPath, quoted } from "../git/path.ts";
import { git } from "../git/run.ts";
import type { LineCount } from "../types.ts";
import { gitPathOf, type StoredEdit } from "./write.ts";

/** One file of a patch. */
export interface PatchedFile {
  /** Where it was renamed from. */
  from?: GitPath;
  lines: LineCount | null;
}

function* importStream(folder: string, edits: StoredEdit[]): Generator<Uint8Array> {
  for (const side of ["before", "after"] as const) {
    yield encode(`commit refs/${side}\ncommitter - <-> 0 +0000\ndata 0\n`);
    for (const edit of edits) {
      const version = edit[side];
      if (!version) continue;
      const bytes = Deno.readFileSync(join(folder, version.file!));
      yield encode(
        `M ${gitMode(version.mode).toString(8)} inline ${quoted(gitPathOf(edit))}\ndata ${bytes.length}\n`,
      );
      yield bytes;
    }
  }
}

/** Reads the output of `--numstat -z`. */
export function parseCounts(output: Uint8Array): Map<GitPath, PatchedFile> {
  const files = new Map<GitPath, PatchedFile>();
  const records = fromBytes(output).split("\0");
  for (let at = 0; at < records.length - 1; at++) {
    const [, added, removed, path] = records[at].match(/^(\S+)\t(\S+?)\t(.*)/s)!;
    const lines = added === "-" ? null : { added: Number(added), removed: Number(removed) };
    const from = path ? undefined : records[++at];
    files.set(path || records[++at], { from, lines });
  }
  return files;
}

/**
 * Writes the patch for edits whose bytes are in the snapshot `folder`. Git does it in a throwaway repository,
 * where nobody's config or attributes apply.
 */
export async function writePatch(
  file: string,
  folder: string,
  edits: StoredEdit[],
  env: Env,
): Promise<Map<GitPath, PatchedFile>> {
  using repo = makeScratchDir(folder, "git-");
  const context = isolatedContext(repo.path, env, {
    GIT_DIR: repo.path,
    // Removing a directory can wait on the disk, so the repository has as few as git allows.
    GIT_OBJECT_DIRECTORY: repo.path,
    GIT_ATTR_NOSYSTEM: "1",
    // Otherwise the import sleeps on the disk, starts a second process, and has glibc trim its heap per file.
    ...settingsEnv({}, [["core.fsync", "none"], ["fastimport.unpackLimit", "0"], ["pack.compression", "0"]]),
    MALLOC_TRIM_THRESHOLD_: "16777216",
  });
  const diff = (...args: string[]): Promise<Uint8Array> =>
    git(context, ["diff-tree", "-r", "-M", ...args, "refs/before", "refs/after", "--"]);
  Deno.mkdirSync(join(repo.path, "refs"));
  writePrivate(join(repo.path, "HEAD"), "ref: refs/unborn\n");
  await git(context, ["fast-import", "--quiet", "--depth=0"], importStream(folder, edits));
  const draft = join(repo.path, "patch");
  writePrivate(draft, "");
  const [counts] = await Promise.all([diff("--numstat", "-z"), diff("--binary", `--output=${draft}`)]);
  if (counts.length) Deno.renameSync(draft, file);
  return parseCounts(counts);
}
