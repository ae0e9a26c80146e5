// Which ignored paths a view's delivery holds back. Each top ignored path goes whole or not at all.
import { directoryKind, isManifest, runsByItself } from "../directory_kinds.ts";
import { type Edit, isChange, isOfFile } from "../edit.ts";
import { type GitPath, parents } from "../git/path.ts";

/** What the decision rests on, besides the edits. */
export interface HoldFacts {
  /** Whether something stood at a path before the run. */
  existed(path: GitPath): boolean;
  /** Whether the run removed what stood there, as a whole. */
  isGone(path: GitPath): boolean;
  /** Whether an earlier run delivered what stands there, or the task's type is there to write it. */
  isOurs(edit: Edit): boolean;
  /** Whether an edit is of a masked file, or would put a mask in the user's. */
  isMasked(edit: Edit): boolean;
  /** Whether an earlier turn of the run changed a manifest. */
  hasNewManifest: boolean;
}

/** The directories whose entries are packages, or their commands. */
const HOLDS_PACKAGES =
  /(^|\/)(node_modules(\/(@[^/]+|\.pnpm|\.bin))?|site-packages|bin|Scripts|gems|specifications|cache|Pods)\/$/;
/** The files in which package managers note what they installed. */
const BOOKKEEPING =
  /\/(\.package-lock\.json|\.modules\.yaml|\.pnpm\/lock\.yaml|\.pnpm-workspace-state[^/]*|\.yarn-(integrity|state\.yml)|\.lock)$/;

const isInCache = ({ path }: Edit): boolean => parents(path).some((at) => directoryKind(at) === "cache");

function addsPackage({ path, before }: Edit, { existed }: HoldFacts): boolean {
  return BOOKKEEPING.test(path) || !before && HOLDS_PACKAGES.test(parents(path).findLast(existed) ?? "");
}

function isDelivered(top: GitPath, edits: Edit[], facts: HoldFacts): boolean {
  const kind = top.endsWith("/") ? directoryKind(top) : undefined;
  const files = edits.filter(isOfFile);
  // Packages ship settings for their own development, and a new environment has its own `activate`.
  const wouldRun = ({ path, before }: Edit): boolean =>
    runsByItself(path) &&
    (kind !== "dependency" || Boolean(before) && !/(node_modules|site-packages)\//.test(path));
  if (runsByItself(top) || files.some((edit) => wouldRun(edit) || facts.isMasked(edit))) return false;
  if (!facts.existed(top)) return true;
  if (facts.isGone(top)) return false;
  if (kind === "dependency") return facts.hasNewManifest || files.every((edit) => addsPackage(edit, facts));
  return files.every((edit) => edit.after && (!edit.before && kind !== "build" || facts.isOurs(edit)));
}

/** Marks the edits that are held back, and drops those of caches that the tree has already. */
export function holdBack(edits: Edit[], known: HoldFacts): Edit[] {
  const facts = {
    ...known,
    hasNewManifest: known.hasNewManifest || edits.some((edit) => isChange(edit) && isManifest(edit.path)),
  };
  // A mask must not reach the user's file, even where git does not ignore it.
  const topOf = (edit: Edit): GitPath | undefined =>
    edit.ignored ?? (facts.isMasked(edit) ? edit.path : undefined);
  // A CLI's sandbox makes empty folders for settings, to mount over.
  const meant = edits.filter((edit) => isOfFile(edit) || !runsByItself(edit.path));
  return [...Map.groupBy(meant, topOf)].flatMap(([top, all]) => {
    if (!top) return all;
    const own = directoryKind(top) && facts.existed(top) ? all.filter((edit) => !isInCache(edit)) : all;
    const held = !isDelivered(top, own, facts);
    return own.map((edit) => ({ ...edit, ignored: top, held }));
  });
}
