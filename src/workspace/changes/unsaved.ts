import { join } from "../../system/path.ts";
import { entriesFrom } from "../git/index.ts";
import { type GitPath, isUtf8, parents, plain } from "../git/path.ts";
import type { TreeStart } from "./types.ts";

/** Each path costs a sandbox a mount, so past this many their untracked directories stand for them. */
const MAX_SINGLE_PATHS = 50;

/** The absolute paths of the dirty and ignored files of which a baseline has no copy. */
export function unsavedPaths({ repo, index, captured, copies, children }: TreeStart): string[] {
  const ignored = [...copies.values()];
  const paths = [
    ...[captured, ...ignored.map(({ files }) => files)].flatMap((files) =>
      // A file with no signature is out of our reach, and so of a sandbox's.
      [...files].filter(([, state]) => state?.signature && !state.span).map(([path]) => path)
    ),
    ...ignored.flatMap(({ unlisted }) => unlisted),
  ];
  const widened = (path: GitPath): GitPath =>
    parents(path).find((parent) => entriesFrom(index, parent).next().done) ?? path;
  return [
    ...[...new Set(paths.length > MAX_SINGLE_PATHS ? paths.map(widened) : paths)].filter(isUtf8)
      .map((path) => join(repo.root, plain(path.replace(/\/$/, "")))),
    ...children.values().flatMap((child) => child ? unsavedPaths(child) : []),
  ];
}
