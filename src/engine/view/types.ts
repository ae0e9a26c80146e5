import type { Namespace } from "../../confine/namespace.ts";
import type { Baseline } from "../../workspace/changes/baseline.ts";
import type { GitPath } from "../../workspace/git/path.ts";
import type { Repo } from "../../workspace/types.ts";
import type { View } from "../../workspace/view/types.ts";
import type { Stage } from "../types.ts";

/** A real directory that a tree shows at `prefix`. With a `layer`, that holds its changes, and it is never written. */
export interface Part {
  prefix: GitPath;
  source: string;
  layer?: string;
}

/** What a view stands on: the checkout, or a copy with the checkout's ignored directories. */
export interface Tree {
  /** The path that programs see. */
  root: string;
  /** The real directory of its first part, and the repository there. */
  origin: string;
  repo: Repo | null;
  parts: Part[];
  /** What shows through as it is. */
  binds: { source: string; target: string; readOnly?: boolean }[];
  /** For a copy: the checkout's top ignored paths. */
  ignored?: GitPath[];
}

/** A stage whose writes land in a view. */
export interface ViewStage extends Stage {
  namespace: Namespace;
  /** Holds its layers, and then the snapshot of what they say. */
  dir: string;
  tree: Tree;
  view: View;
  /** The checkout when the view was mounted. */
  baseline?: Baseline;
}
