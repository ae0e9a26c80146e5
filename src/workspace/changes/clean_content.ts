import { encode } from "../../system/text.ts";
import { unlessGitFails } from "../errors.ts";
import { MAX_FILE_BYTES, SYMLINK } from "../file_state.ts";
import { type ConfigState, hasFilters } from "../git/config.ts";
import type { GitContext } from "../git/context.ts";
import type { IndexEntry } from "../git/index.ts";
import { fromBytes, isUtf8, joinPaths, plain } from "../git/path.ts";
import { git, listPaths } from "../git/run.ts";
import { LF, withCrlf } from "../line_endings.ts";

/** A clean file's content, rebuilt from git's objects. */
export interface CleanContent {
  bytes: Uint8Array;
  /** False if no conversion gave the size that the file had, as with mixed line endings that git normalized. */
  exact: boolean;
}

// Checkout rules do not say what was on disk: under `autocrlf` a file is clean with either line ending.
// The size in the index does.
async function asOnDisk(
  context: GitContext,
  entry: IndexEntry,
  blob: Uint8Array,
  filtered: boolean,
): Promise<CleanContent> {
  const fits = (bytes: Uint8Array): boolean => bytes.length === entry.size;
  if (entry.mode === SYMLINK) return { bytes: blob, exact: true };
  if (!filtered) {
    const bytes = fits(blob) ? blob : withCrlf(blob);
    if (fits(bytes)) return { bytes, exact: true };
  }
  const args = ["cat-file", "--filters", `--path=${plain(entry.path)}`, entry.id];
  const bytes = isUtf8(entry.path) ? await unlessGitFails(git(context, args)) : undefined;
  if (bytes && fits(bytes)) return { bytes, exact: true };
  return filtered && fits(blob) ? { bytes: blob, exact: true } : { bytes: bytes ?? blob, exact: false };
}

async function filteredPaths(context: GitContext, entries: IndexEntry[]): Promise<Set<string>> {
  const input = joinPaths(entries.map(({ path }) => path));
  const fields = await listPaths(context, ["check-attr", "-z", "--stdin", "filter"], input);
  return new Set(
    entries.filter((_, at) => !/^(unspecified|unset)$/.test(fields[at * 3 + 2])).map((e) => e.path),
  );
}

function* batches(entries: IndexEntry[]): Generator<IndexEntry[]> {
  for (let start = 0, end = 0; start < entries.length; start = end) {
    for (let size = 0; end < entries.length && size < MAX_FILE_BYTES;) size += entries[end++].size;
    yield entries.slice(start, end);
  }
}

/** What files held while they matched their index entries. One that is too large, or gone from git, is left out. */
export async function* cleanContents(
  context: GitContext,
  entries: IndexEntry[],
  config: ConfigState,
): AsyncGenerator<[IndexEntry, CleanContent]> {
  for (const batch of batches(entries.filter(({ size }) => size <= MAX_FILE_BYTES))) {
    const [output, filtered] = await Promise.all([
      git(context, ["cat-file", "--batch", "--buffer"], [encode(batch.map(({ id }) => `${id}\n`).join(""))]),
      hasFilters(config) ? filteredPaths(context, batch) : undefined,
    ]);
    let at = 0;
    for (const entry of batch) {
      const start = output.indexOf(LF, at) + 1;
      const [, type, size] = fromBytes(output.subarray(at, start - 1)).split(" ");
      at = type === "blob" ? start + Number(size) + 1 : start;
      if (type !== "blob") continue;
      yield [
        entry,
        await asOnDisk(context, entry, output.subarray(start, at - 1), filtered?.has(entry.path) ?? false),
      ];
    }
  }
}
