import { tempDir } from "../../system/context.ts";
import { makeScratchDir } from "../../system/files.ts";
import { encode } from "../../system/text.ts";
import type { Repo } from "../types.ts";
import { takeBaseline } from "./baseline.ts";
import { release } from "./compare.ts";
import type { TreeStart } from "./tree_start.ts";

function stateOf(tree: TreeStart | null): unknown {
  return tree && [
    tree.status.head,
    Array.from(tree.captured, ([path, state]) => [path, state?.signature]).sort(),
    Array.from(tree.children, ([path, child]) => [path, stateOf(child)]).sort(),
  ];
}

/** A text that differs whenever HEAD or a file that git does not ignore does, leaving out the paths in `exclude`. */
export async function digestCheckout(repo: Repo, exclude: string[]): Promise<string> {
  using scratch = makeScratchDir(tempDir(repo.env), "delegate-digest-");
  const baseline = await takeBaseline(repo, { dir: scratch.path, exclude });
  release(baseline);
  // What cannot be read matches nothing.
  if (!baseline.start) return crypto.randomUUID();
  return new Uint8Array(
    await crypto.subtle.digest("SHA-256", encode(JSON.stringify(stateOf(baseline.start)))),
  ).toHex();
}
