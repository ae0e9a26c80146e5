// Which edits destroy work that git cannot bring back.
import { encode } from "../../system/text.ts";
import { type Edit, startsWith } from "../edit.ts";
import { findEntry } from "../git/index.ts";
import type { GitPath } from "../git/path.ts";
import { CR, withLf } from "../line_endings.ts";
import { treeOf } from "./tree_start.ts";
import type { TreeStart } from "./types.ts";

async function blobId(bytes: Uint8Array, idLength: number): Promise<string> {
  const object = await new Blob([encode(`blob ${bytes.length}\0`), bytes as BlobPart]).arrayBuffer();
  return new Uint8Array(await crypto.subtle.digest(idLength === 32 ? "SHA-256" : "SHA-1", object)).toHex();
}

/** The ids that git could have for some content: as it is, and with its line endings normalized. */
function idsOf(bytes: Uint8Array | undefined, idLength: number): Promise<string[]> {
  const forms = !bytes ? [] : bytes.includes(CR) ? [bytes, withLf(bytes)] : [bytes];
  return Promise.all(forms.map((form) => blobId(form, idLength)));
}

/** A file's ids in HEAD and in the index. */
function gitIds({ status, index }: TreeStart, path: GitPath): (string | undefined)[] {
  const staged = findEntry(index, path)?.id;
  const detail = staged && status.tracked.find((entry) => entry.path === path)?.detail;
  return [detail ? detail.split(" ")[6] : staged, staged];
}

/**
 * Whether an edit deletes a file that had uncommitted work, puts git's version in its place, or overwrites an ignored
 * file. An edit that builds on that work discards nothing.
 */
async function discardsWork(
  start: TreeStart,
  { path, before, after, ignored }: Edit,
): Promise<boolean> {
  if (!before) return false;
  if (ignored) return !startsWith(after?.read(), before.read());
  const tree = treeOf(start, path) ?? start;
  const inside = path.slice(tree.prefix.length);
  if (!tree.captured.get(inside)) return false;
  const [committed, staged] = gitIds(tree, inside);
  if (!staged) return !after;
  const [was, is] = await Promise.all([before, after].map((side) => idsOf(side?.read(), tree.repo.idLength)));
  if (was.some((id) => id === committed || is.includes(id))) return false;
  return !after || is.some((id) => id === committed || id === staged);
}

/** The paths at which `edits` discard work, with a top ignored path for all that is in it. A moved file is not among them. */
export async function discardedPaths(start: TreeStart, edits: Edit[]): Promise<GitPath[]> {
  const discarding: Edit[] = [];
  for (const edit of edits) if (await discardsWork(start, edit)) discarding.push(edit);
  const ids = (bytes: Uint8Array | undefined): Promise<string[]> => idsOf(bytes, start.repo.idLength);
  const added = new Set<string>();
  for (const { before, after } of discarding.length ? edits : []) {
    if (!before) (await ids(after?.read())).forEach((id) => added.add(id));
  }
  const paths = new Set<GitPath>();
  for (const { path, before, ignored = path } of discarding) {
    if (paths.has(ignored)) continue;
    if (!added.size || !(await ids(before!.read())).some((id) => added.has(id))) paths.add(ignored);
  }
  return [...paths];
}
