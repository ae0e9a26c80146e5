import type { GitPath } from "../git/path.ts";

/** One overlay of a view. */
export interface Overlay {
  /** Its path in the tree: empty, or ending in a slash. */
  prefix: GitPath;
  /** The directory that takes its writes. */
  upper: string;
  /** Where we can read the whole tree as it is without those writes. */
  base: string;
}

/** A view, as plain data: enough to find its edits after its programs, and we, are gone. */
export interface View {
  /** The path that its programs see. */
  root: string;
  /** The real directory that it stands on, where git can be asked: the checkout, or a copy. */
  origin: string;
  overlays: Overlay[];
  /** When it was mounted. Undefined if nobody else writes to its base. */
  startedAtMs?: number;
  /** The top ignored paths at the start. */
  ignored: GitPath[];
  /** The run's own files and directories. */
  exempt: GitPath[];
  /** The files that it shows with this text in place of their own. */
  masks: { path: GitPath; text: string }[];
}
