// What was done in a view.
import type { Env } from "../../system/context.ts";
import { encode } from "../../system/text.ts";
import type { TreeStart } from "../changes/tree_start.ts";
import { type Edit, isNoOp, sameBytes, type Version } from "../edit.ts";
import { fileReader, liveReader, SYMLINK } from "../file_state.ts";
import { findEntry } from "../git/index.ts";
import { covers, type GitPath, parents, toGitPath } from "../git/path.ts";
import type { Repo } from "../types.ts";
import { type Sighting, withBases } from "./base.ts";
import { findIgnored } from "./ignore.ts";
import { nodeAt, permit } from "./syscalls.ts";
import type { Overlay, View } from "./types.ts";
import { readUpper, type Touched } from "./upper.ts";

/** What is known of the tree below a view. Outside git, nothing is. */
export interface Ground {
  /** The repository at the view's origin. */
  repo: Repo | null;
  start?: TreeStart;
}

/** What a view holds. */
export interface ViewEdits {
  edits: Edit[];
  /** The git directories that were written, whose state stays in the view. */
  gitDirs: GitPath[];
}

/** Reads each file of an upper directory once: the first look may give it the permission that reading takes. */
function upperReader({ prefix, upper }: Overlay, scratch: string): (path: GitPath) => Version | undefined {
  const look = liveReader(upper, scratch);
  const seen = new Map<GitPath, Version | undefined>();
  const read = (inner: GitPath): Version | undefined => {
    const state = look(inner);
    if (!state?.file) return state;
    const node = nodeAt(toGitPath(state.file))!;
    permit(toGitPath(state.file), node, 0o400);
    return { ...state, keep: "link", modifiedAtMs: node.modifiedAtMs };
  };
  return (path) => {
    if (!seen.has(path)) seen.set(path, read(path.slice(prefix.length)));
    return seen.get(path);
  };
}

function sight(
  view: View,
  overlay: Overlay,
  scratch: string,
): Omit<Touched, "files"> & { sightings: Sighting[] } {
  const written = upperReader(overlay, scratch);
  const look = liveReader(overlay.base, scratch);
  const { files, ...touched } = readUpper(overlay, (path) => Boolean(written(path)));
  const sightings = files.map((path) => {
    const now = look(path);
    const changedAtMs = now && nodeAt(`${toGitPath(overlay.base)}/${path}`)?.changedAtMs;
    return { path, now, after: written(path), isOld: (changedAtMs ?? 0) <= (view.startedAtMs ?? Infinity) };
  });
  return { ...touched, sightings };
}

/** The edits in a view, with `ignored` set on those that git ignores. It writes only in `scratch`. */
export async function readView(
  view: View,
  { repo, start }: Ground,
  scratch: string,
  env: Env,
): Promise<ViewEdits> {
  const found = view.overlays.map((overlay) => sight(view, overlay, scratch));
  const exempt = new Set(view.exempt);
  const masks = new Map(view.masks.map(({ path, text }) => [path, encode(text)]));
  // Opening a file for writing copies it up, even if nothing is written.
  const counts = ({ path, after }: Edit): boolean =>
    !covers(exempt, path) && !(masks.has(path) && sameBytes(masks.get(path), after?.read()));
  const sightings = found.flatMap((part) => part.sightings).filter(counts);
  const edits = [
    ...await withBases(sightings, start),
    ...found.flatMap((part) => part.directories).filter(counts),
  ]
    .filter((edit) => !isNoOp(edit));
  const rules = new Map(
    edits.filter(({ path }) => path.endsWith(".gitignore")).map((edit) => [edit.path, edit.after]),
  );
  const inBase = fileReader(view.overlays[0].base, scratch);
  const read = (path: GitPath): Uint8Array | undefined => {
    const file = rules.has(path) ? rules.get(path) : inBase(path);
    return file?.mode === SYMLINK ? undefined : file?.read();
  };
  const isTracked = (path: GitPath): boolean => Boolean(start && findEntry(start.index, path));
  const paths = edits.map(({ path }) => path).filter((path) => !isTracked(path));
  const ignored = repo && paths.length
    ? await findIgnored({ repo, paths, known: new Set(view.ignored), read, scratch }, env)
    : undefined;
  for (const edit of edits) {
    edit.ignored = ignored?.get(edit.path);
    // A source file takes the time of its delivery, so that the user's next build sees it.
    if (edit.after && !edit.ignored) edit.after = { ...edit.after, modifiedAtMs: undefined };
  }
  const isIgnored = (path: GitPath): boolean => parents(path).some((at) => tops.has(at));
  const tops = new Set([...view.ignored, ...ignored?.values() ?? []]);
  return { edits, gitDirs: found.flatMap((part) => part.gitDirs).filter((path) => !isIgnored(path)) };
}
